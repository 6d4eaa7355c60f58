"""Sentences about one turn: each action, and what it did."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cakeref import rules
from cakeref.i18n.action_wording import ActionWording
from cakeref.i18n.house import character_rule
from cakeref.i18n.names import capital, card_name, counted, guess_text, listed, piece_name, prizes_text
from cakeref.i18n.room_wording import RoomWording
from cakeref.i18n.turn_facts import Losses, activation, losses, made_actions
from cakeref.message import shortened
from cakeref.player_names import LONGEST_NAME
from cakeref.referee import Turn
from cakeref.rules import Action, Cell, Character, Colour, Prize


class TurnWording(ActionWording, RoomWording):
    def turn_title(self, turn: Turn) -> str:
        return self.tr("Turn {number}: {player}", number=turn.number, player=self.player(turn.player))

    def turn_lines(self, turn: Turn) -> list[str]:
        """What the turn was taken to be."""
        return [guess_text(self.tr), *self.action_lines(turn)] if turn.guessed else self.action_lines(turn)

    def action_lines(self, turn: Turn) -> list[str]:
        """One line for each action, and after it one for each thing that it caused. Like rewards share a line."""
        lines: list[list[str]] = []
        rewards = Counter(action for action in turn.actions if isinstance(action, rules.TakeReward))
        for action, effects in zip(turn.actions, self._effects(turn), strict=True):
            if isinstance(action, rules.TakeReward):
                count = rewards.pop(action, 0)
                told = [self.reward(action.colour, action.prize, count, action.target)] if count else []
            elif isinstance(action, rules.Activate):
                told = [f"{self.action(action)}: {self._outcome(turn)}", *self._cards_drawn(turn, action.room)]
            else:
                told = [] if isinstance(action, rules.Pass) else [self.action(action)]
            lines.append([*told, *effects])
        if turn.new_character and turn.game.character:
            lines.insert(len(turn.cards), [self.character(turn.game.character)])
        return [line for group in lines for line in group]

    def turn_spoken(self, turn: Turn) -> str:
        """Short enough to be said before the next player has moved."""
        if turn.guessed:
            return f"{self.turn_title(turn)}. {guess_text(self.tr)}"
        said = [self.turn_title(turn), *(card_name(self.tr, card) for card in turn.cards)]
        if turn.new_character:
            said.append(self.tr("The character is {name}", name=turn.character))
        for action, effects in zip(turn.actions, self._effects(turn, briefly=True), strict=True):
            said += [self._outcome(turn)] if isinstance(action, rules.Activate) else effects
        return " ".join(map(self.sentence, said))

    def character(self, character: Character) -> str:
        rule = character_rule(self.tr, character)
        return self.tr("The character is {name}. {rule}", name=shortened(character.name, LONGEST_NAME), rule=rule)

    def character_question(self, turn: Turn) -> str | None:
        if turn.character_question is None:
            return None
        return self.tr("Which character is on top of the discard pile?")

    def _outcome(self, turn: Turn) -> str:
        if (game := activation(turn)) and game.activated:
            return self.majority(game, game.activated)
        if turn.majority:
            return self.tr("{player} has the majority", player=self.player(turn.majority))
        return self.tr("nobody has the majority")

    def _cards_drawn(self, turn: Turn, cell: Cell) -> Iterator[str]:
        game = activation(turn)
        dues = game.payout(cell) if game and cell in game.lab else ()
        for colour, count in Counter(due.colour for due in dues if due.prize is Prize.CARD).items():
            cards = prizes_text(self.tr, Prize.CARD, count)
            yield self.tr("{player} draws {cards} as a reward", player=self.player(colour), cards=cards)

    def _effects(self, turn: Turn, briefly: bool = False) -> list[list[str]]:
        """For each action, what it took out of the lab. `briefly` leaves out what a recycling merely returns."""
        lost = losses(turn, made_actions(self.verdict, turn))
        effects = [list(self._losses(action, one, briefly)) for action, one in zip(turn.actions, lost, strict=True)]
        last_loss = {colour: at for at, one in enumerate(lost) for colour in one.subjects}
        for colour, at in last_loss.items():
            if not turn.game.lab.subjects(colour):
                effects[at].append(self.tr("{player}'s last subject is gone", player=self.player(colour)))
        return effects

    def _losses(self, action: Action, lost: Losses, briefly: bool) -> Iterator[str]:
        if lost.room is None or isinstance(action, rules.PlayIncinerator | rules.PlayRedirection):
            return  # These cards' own lines name what they took.
        tr, room, subjects = self.tr, self.room(lost.room), self._pieces(Prize.SUBJECT, lost.subjects)
        if subjects and not isinstance(action, rules.Recycle):
            yield tr("The turret in {room} destroys {pieces}", room=room, pieces=subjects)
        elif subjects and not briefly:
            yield tr("Recycling {room} returns {pieces} to the supply", room=room, pieces=subjects)
        if lost.cakes:
            yield tr("Recycling {room} burns {pieces}", room=room, pieces=self._pieces(Prize.CAKE, lost.cakes))
        for token in () if briefly else lost.tokens:
            yield tr("{piece} leaves the lab", piece=capital(piece_name(tr, token)))

    def _pieces(self, kind: Prize, colours: Sequence[Colour]) -> str:
        return listed(self.tr, counted(self.tr, kind, colours))
