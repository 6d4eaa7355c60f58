"""One action in words, whether it was made or is only offered."""

from collections.abc import Iterable

from cakeref import rules
from cakeref.i18n.names import card_name, listed, piece_name, piece_object, prizes_text
from cakeref.i18n.naming import Naming
from cakeref.i18n.translator import Translator
from cakeref.rules import Action, Cell, Colour, Prize


class ActionWording(Naming):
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
                return self.reward(colour, prize, 1, target)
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

    def reward(self, colour: Colour, prize: Prize, count: int, target: Cell) -> str:
        what, room = prizes_text(self.tr, prize, count), self.room(target)
        return self.tr("{player} puts {object} in {room}", player=self.player(colour), object=what, room=room)


def _carrying(tr: Translator, text: str, cakes: Iterable[Colour]) -> str:
    load = listed(tr, (piece_object(tr, "cake", colour) for colour in cakes))
    return tr("{action}, carrying {cakes}", action=text, cakes=load) if load else text
