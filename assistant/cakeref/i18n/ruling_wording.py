"""Sentences about a foul or a question: who broke which rule, why, and how to put it right."""

from string import Formatter

from cakeref.i18n.foul_reasons import foul_reason
from cakeref.i18n.headlines import HEADLINES
from cakeref.i18n.names import capital, notice_text, piece_name, piece_object
from cakeref.i18n.rulings import QUESTIONS, RULES, blamed, changes_rule, rule_title
from cakeref.i18n.turn_facts import made_actions
from cakeref.i18n.turn_wording import TurnWording
from cakeref.i18n.unconfirmed import options_behind, unconfirmed_text
from cakeref.referee import Notice, NoticeKind, QuestionKind, Ruling, Turn
from cakeref.rules import Colour, Foul


class RulingWording(TurnWording):
    def title(self, ruling: Ruling) -> str:
        return rule_title(self.tr, ruling.foul.rule) if ruling.foul else self.tr("Unexplained change")

    def headline(self, ruling: Ruling) -> str:
        """Short enough to be read across the table. It has no full stop."""
        if ruling.foul is None:
            return self.tr("Was {player}'s turn fair?", player=self.player(ruling.player))
        headline = HEADLINES[ruling.foul.rule]
        return self.tr(headline.question if ruling.question else headline.foul, player=self._blamed(ruling))

    def explanation(self, ruling: Ruling) -> str:
        """Why it is a foul or, for a question, why it may be one."""
        tr, rooms = self.tr, self.rooms(ruling.rooms)
        if ruling.foul is None:
            if rooms:
                return tr(QUESTIONS[QuestionKind.UNEXPLAINED], rooms=rooms)
            return tr("cakeref could not work out which moves were made. Was that fair?")
        reason = self._reason(ruling, ruling.foul)
        return tr(QUESTIONS[ruling.question], foul=reason, rooms=rooms) if ruling.question else reason

    def remedy(self, ruling: Ruling) -> str:
        """How to put it right."""
        if ruling.foul is None:
            return self.tr("Correct any room that the map shows wrongly.")
        text = RULES[ruling.foul.rule]
        return self._filled(text.remedy, ruling, ruling.foul) or self.tr(text.general_remedy)

    def unconfirmed(self, ruling: Ruling) -> str:
        """Names the house options without which the ruling would not have been made. Empty if there are none."""
        if ruling.foul is None or (turn := self._turn_of(ruling)) is None:
            return ""
        options = options_behind(ruling.foul, made_actions(self.verdict, turn), turn.game.house)
        return unconfirmed_text(self.tr, options)

    def ruling(self, ruling: Ruling) -> str:
        """All of it, to be read with no headline above: a foul with its remedy, or a question."""
        said = [self.explanation(ruling), "" if ruling.question else self.remedy(ruling), self.unconfirmed(ruling)]
        if not ruling.question and self._blamed(ruling) not in said[0]:
            said.insert(0, f"{self.headline(ruling)}.")
        return " ".join(filter(None, said))

    def foul(self, foul: Foul, player: Colour) -> str:
        return self.ruling(Ruling("", player, foul, None, foul.rooms, 0.0, None, None))

    def rule(self, foul: Foul, player: Colour) -> str:
        """What forbids an action that was only tried."""
        general = RULES[foul.rule].general
        return self.tr(general) if general else self.explanation(Ruling("", player, foul, None, (), 0.0, None, None))

    def questions(self, turn: Turn) -> tuple[str, ...]:
        """All that the players would be asked in a turn."""
        return tuple(filter(None, (self.character_question(turn), *map(self.ruling, turn.questions))))

    def notice(self, notice: Notice) -> str:
        if notice.kind is NoticeKind.PUT_RIGHT and notice.foul and notice.player:
            rule, player = rule_title(self.tr, notice.foul.rule), self.player(blamed(notice.foul, notice.player))
            return self.tr("{player}'s foul has been put right: {rule}.", player=player, rule=rule.lower())
        return notice_text(self.tr, notice.kind)

    def _blamed(self, ruling: Ruling) -> str:
        return self.player(blamed(ruling.foul, ruling.culprit))

    def _turn_of(self, ruling: Ruling) -> Turn | None:
        turns = reversed(self.verdict.all_turns)
        return next((turn for turn in turns if any(one.id == ruling.id for one in turn.rulings)), None)

    def _reason(self, ruling: Ruling, foul: Foul) -> str:
        """As exactly as the facts allow. A foul that the players called may come with none."""
        turn, text = self._turn_of(ruling), RULES[foul.rule]
        reason = turn and foul_reason(self, foul, ruling.culprit, turn, made_actions(self.verdict, turn))
        reason = reason or self._filled(text.explanation, ruling, foul) or self.tr(text.general)
        if turn and (character := turn.game.character) and changes_rule(character, foul.rule):
            return f"{reason} {self.character(character)}"
        return reason

    def _filled(self, template: str, ruling: Ruling, foul: Foul) -> str | None:
        """None where the sentence needs a room or a piece that the foul does not name."""
        needed = {name for _, name, _, _ in Formatter().parse(template)}
        rooms_needed = len(needed & {"room", "target", "rooms"})
        if len(foul.rooms) < rooms_needed or (needed & {"piece", "object"} and not foul.piece):
            return None
        if needed >= {"owner", "player"} and foul.colour in (None, ruling.culprit):
            return None
        return self.tr(
            template,
            player=self._blamed(ruling),
            owner=self.player(foul.colour or ruling.culprit),
            piece=capital(piece_name(self.tr, foul.piece, foul.colour)),
            object=piece_object(self.tr, foul.piece, foul.colour),
            room=self.rooms(foul.rooms[:1]),
            target=self.rooms(foul.rooms[-1:]),
            rooms=self.rooms(foul.rooms),
        )
