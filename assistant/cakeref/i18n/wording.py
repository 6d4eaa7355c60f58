"""Sentences about one game, with its players' names and its rooms' names in them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from cakeref import rules
from cakeref.i18n.house import character_rule
from cakeref.i18n.names import card_name, colour_name, guess_text, listed, piece_name, piece_object, prizes_text
from cakeref.i18n.rulings import QUESTIONS, RULES, changes_rule, rule_title
from cakeref.i18n.translator import Translator
from cakeref.message import shortened
from cakeref.player_names import LONGEST_NAME
from cakeref.referee import QuestionKind, Ruling, Turn, Verdict
from cakeref.rules import Action, Cell, Character, Colour, Foul, Game, Prize


@dataclass(frozen=True, slots=True)
class Wording:
    tr: Translator
    names: Mapping[Colour, str] = field(default_factory=dict)
    oldest: int = 9  # how far toward the old edge the furthest room ever lay
    forward: int = 1
    characters: Mapping[str, Character | None] = field(default_factory=dict)  # the active one, by the id of a ruling

    @classmethod
    def of(cls, tr: Translator, verdict: Verdict, names: Mapping[Colour, str] | None = None) -> Self:
        games = [game for game in (verdict.start, *(turn.game for turn in verdict.turns), verdict.game) if game]
        forward = games[-1].forward if games else 1
        oldest = max((cell.x * forward for game in games for cell in game.lab), default=9)
        characters = {ruling.id: turn.game.character for turn in verdict.all_turns for ruling in turn.rulings}
        return cls(tr, names or {}, oldest, forward, characters)

    @classmethod
    def of_game(cls, tr: Translator, game: Game, names: Mapping[Colour, str] | None = None) -> Self:
        return cls.of(tr, Verdict(game=game), names)

    def room(self, cell: Cell) -> str:
        """Rows are A to C. Numbers start at the first old edge, so a room keeps its name while the lab crawls."""
        return f"{chr(ord('A') + cell.row % 26)}{(self.oldest - cell.x * self.forward) // 2 + 1}"

    def rooms(self, cells: Iterable[Cell]) -> str:
        return listed(self.tr, (self.room(cell) for cell in dict.fromkeys(cells)))

    def player(self, colour: Colour) -> str:
        return shortened(self.names.get(colour, ""), LONGEST_NAME) or colour_name(self.tr, colour)

    def players(self, colours: Iterable[Colour]) -> str:
        return listed(self.tr, map(self.player, colours))

    # Turns

    def action(self, action: Action) -> str:
        tr = self.tr
        match action:
            case rules.CardAction():
                return f"{card_name(tr, action.kind)}: {self._card_effect(action)}"
            case rules.Move(source, target, subjects, cakes):
                way = {"room": self.room(source), "target": self.room(target)}
                text = tr.plural(
                    "Move {n} subject from {room} to {target}",
                    "Move {n} subjects from {room} to {target}",
                    subjects,
                    **way,
                )
                return _carrying(tr, text, cakes)
            case rules.TakeBonus(None):
                return tr("Bonus: a card")
            case rules.TakeBonus(Cell() as target):
                return tr("Bonus: a new subject in {room}", room=self.room(target))
            case rules.Activate(room):
                return tr("Activate {room}", room=self.room(room))
            case rules.TakeReward(colour, prize, target):
                return self._reward(colour, prize, 1, target)
            case rules.Recycle(target):
                return tr("Lay the recycled tile at {room}", room=self.room(target))
        return tr("Go on to the next phase")

    def _card_effect(self, action: Action) -> str:
        tr = self.tr
        room, target = self.room(action.rooms[0]) if action.rooms else "", self.rooms(action.rooms[-1:])
        match action:
            case rules.PlayGel(cakes=cakes):
                return _carrying(tr, tr("all subjects from {room} to {target}", room=room, target=target), cakes)
            case rules.PlayPlate(colour=colour, cakes=cakes):
                piece = piece_name(tr, "subject", colour)
                return _carrying(
                    tr, tr("{piece} from {room} to {target}", piece=piece, room=room, target=target), cakes
                )
            case rules.PlayFunnel(sources, carried):
                rooms = self.rooms(sources)
                text = tr.plural(
                    "{n} subject forward from {rooms}", "{n} subjects forward from {rooms}", len(sources), rooms=rooms
                )
                return _carrying(tr, text, [colour for _, colour in carried])
            case rules.PlayIncinerator(colour=colour):
                return tr("burns {object} in {room}", object=piece_object(tr, "cake", colour), room=room)
            case rules.PlayRedirection(victim=victim):
                piece = (
                    piece_object(tr, "subject", Colour(victim)) if victim in tuple(Colour) else piece_object(tr, victim)
                )
                return tr("destroys {object} in {room}", object=piece, room=room)
            case rules.FirePortals():
                return tr("portals into {room} and {target}", room=room, target=target)
        return tr("into {room}", room=room)

    def _reward(self, colour: Colour, prize: Prize, count: int, target: Cell) -> str:
        what, room = prizes_text(self.tr, prize, count), self.room(target)
        return self.tr("{player} puts {object} in {room}", player=self.player(colour), object=what, room=room)

    def turn_title(self, turn: Turn) -> str:
        return self.tr("Turn {number}: {player}", number=turn.number, player=self.player(turn.player))

    def turn_lines(self, turn: Turn) -> list[str]:
        """What the turn was taken to be."""
        return [guess_text(self.tr), *self.action_lines(turn)] if turn.guessed else self.action_lines(turn)

    def action_lines(self, turn: Turn) -> list[str]:
        """One line for each action. Like rewards share a line."""
        lines = []
        rewards = Counter(action for action in turn.actions if isinstance(action, rules.TakeReward))
        for action in turn.actions:
            if isinstance(action, rules.TakeReward):
                if count := rewards.pop(action, 0):
                    lines.append(self._reward(action.colour, action.prize, count, action.target))
            elif isinstance(action, rules.Activate):
                lines.append(f"{self.action(action)}: {self._majority(turn.majority)}")
            elif not isinstance(action, rules.Pass):
                lines.append(self.action(action))
        if turn.new_character and turn.game.character:
            lines.insert(len(turn.cards), self.character(turn.game.character))
        return lines

    def character(self, character: Character) -> str:
        rule = character_rule(self.tr, character)
        return self.tr("The character is {name}. {rule}", name=shortened(character.name, LONGEST_NAME), rule=rule)

    def character_question(self, turn: Turn) -> str | None:
        if turn.character_question is None:
            return None
        return self.tr("Which character is on top of the discard pile?")

    def questions(self, turn: Turn) -> tuple[str, ...]:
        """All that the players would be asked in a turn."""
        return tuple(filter(None, (self.character_question(turn), *map(self.ruling, turn.questions))))

    def turn_spoken(self, turn: Turn) -> str:
        """Short enough to be said before the next player has moved."""
        if turn.guessed:
            return f"{self.turn_title(turn)}. {guess_text(self.tr)}"
        said = [self.turn_title(turn), *(card_name(self.tr, card) for card in turn.cards)]
        if turn.new_character:
            said.append(self.tr("The character is {name}", name=turn.character))
        if turn.activated is not None:
            said.append(_capital(self._majority(turn.majority)))
        return ". ".join(said) + "."

    def _majority(self, colour: Colour | None) -> str:
        return (
            self.tr("{player} has the majority", player=self.player(colour))
            if colour
            else self.tr("nobody has the majority")
        )

    def payout(self, game: Game, cell: Cell) -> str:
        """What activating a room would pay and to whom, and whose cakes would burn."""
        tr = self.tr
        room, dues, said = game.lab[cell], game.payout(cell), []
        for colour in game.paid(cell):
            prizes = Counter(due.prize for due in dues if due.colour == colour)
            what = listed(tr, (prizes_text(tr, *prize) for prize in prizes.items()))
            if room.rewards is None:
                said.append(tr("{player} would take its rewards, which are not known.", player=self.player(colour)))
            elif what:
                said.append(tr("{player} would get {rewards}.", player=self.player(colour), rewards=what))
        said = said or [tr("Nobody would get anything.")]
        for colour, count in room.cake_counts.items():
            said.append(
                tr.plural(
                    "{player} would lose {n} cake.", "{player} would lose {n} cakes.", count, player=self.player(colour)
                )
            )
        return " ".join(said)

    def result(self, verdict: Verdict) -> str:
        """Who has won, or who leads."""
        return self.standing(verdict.game, verdict.over) if verdict.game else self.tr("The game has not started.")

    def standing(self, game: Game, over: bool) -> str:
        tr = self.tr
        leaders = game.leaders
        cakes, who = game.lab.cakes(leaders[0]), self.players(leaders)
        if over and len(leaders) == 1:
            return tr.plural("{player} wins with {n} cake.", "{player} wins with {n} cakes.", cakes, player=who)
        if over:
            return tr.plural(
                "{players} share the win with {n} cake each.",
                "{players} share the win with {n} cakes each.",
                cakes,
                players=who,
            )
        if len(leaders) == 1:
            return tr.plural("{player} leads with {n} cake.", "{player} leads with {n} cakes.", cakes, player=who)
        return tr.plural(
            "{players} are level with {n} cake each.", "{players} are level with {n} cakes each.", cakes, players=who
        )

    # Rulings

    def title(self, ruling: Ruling) -> str:
        return rule_title(self.tr, ruling.foul.rule) if ruling.foul else self.tr("Unexplained change")

    def explanation(self, ruling: Ruling) -> str:
        """What went wrong or, for a question, what is asked."""
        tr = self.tr
        rooms = self.rooms(ruling.rooms)
        if ruling.foul is None:
            return (
                tr(QUESTIONS[QuestionKind.UNEXPLAINED], rooms=rooms)
                if rooms
                else tr("cakeref could not work out which moves were made. Does its map match the table?")
            )
        foul = self._filled(RULES[ruling.foul.rule].explanation, ruling.foul, ruling.player) or self.title(ruling) + "."
        if (character := self.characters.get(ruling.id)) and changes_rule(character, ruling.foul.rule):
            foul += f" {self.character(character)}"
        return tr(QUESTIONS[ruling.question], foul=foul, rooms=rooms) if ruling.question else foul

    def remedy(self, ruling: Ruling) -> str:
        """How to put it right."""
        if ruling.foul is None:
            return self.tr("Correct any room that the map shows wrongly.")
        remedy = self._filled(RULES[ruling.foul.rule].remedy, ruling.foul, ruling.player)
        return remedy or self.tr("Take that action back.")

    def ruling(self, ruling: Ruling) -> str:
        """A foul with its remedy, or a question."""
        return self.explanation(ruling) if ruling.question else f"{self.explanation(ruling)} {self.remedy(ruling)}"

    def foul(self, foul: Foul, player: Colour) -> str:
        return self.ruling(Ruling("", player, foul, None, foul.rooms, 0.0, None, None))

    def _filled(self, template: str, foul: Foul, player: Colour) -> str | None:
        """None where the sentence needs a room and the foul names none."""
        if not foul.rooms and ("{room" in template or "{target}" in template):
            return None
        return self.tr(
            template,
            player=self.player(player),
            owner=self.player(foul.colour or player),
            piece=_capital(piece_name(self.tr, foul.piece, foul.colour)),
            object=piece_object(self.tr, foul.piece, foul.colour),
            room=self.rooms(foul.rooms[:1]),
            target=self.rooms(foul.rooms[-1:]),
            rooms=self.rooms(foul.rooms),
        )


def _carrying(tr: Translator, text: str, cakes: Iterable[Colour]) -> str:
    load = listed(tr, (piece_object(tr, "cake", colour) for colour in cakes))
    return tr("{action}, carrying {cakes}", action=text, cakes=load) if load else text


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
