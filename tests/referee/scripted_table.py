"""A table that a test rearranges by hand, in front of a referee."""

from dataclasses import replace

from cakeref.reading import TopCard
from cakeref.referee import CountsCorrected, Referee, Seen, SourceEnded, TurnCorrected, reading_of
from cakeref.rules import Cell, Game, HouseRules, Phase, Rewards, Room
from tests.rules.positions import BLUE, RED, cell, position, room


def place(name):
    return name if isinstance(name, Cell) else cell(name)


class ScriptedTable:
    """Red to play against blue. With `rooms` it is the middle of a game whose counts the players have given."""

    def __init__(self, rooms=None, cards=0, face=Rewards(), colours=(RED, BLUE), given=True, **house):  # noqa: B008
        self.referee, self.face, self.time = Referee(HouseRules(**house), colours if given else ()), face, 0.0
        self.seen, self.pile, self.pile_in_view = {}, None, True
        if rooms is None:
            self.lab = Game.start(colours, [face] * 15, self.referee.house).lab
            self.look()
            return
        # One recycling comes first, since nothing is called in a turn that was joined.
        lab = position({8: "(", 28: ")"} | rooms, face=face).lab
        self.lab = lab.without_room(cell(0)).with_rooms({Cell(0, 10): Room(rewards=face)})
        self.look()
        self.lab = lab
        self.look()
        self.tell(TurnCorrected(RED, Phase.CARDS))
        for colour in colours:
            self.tell(CountsCorrected(colour, cards=cards if colour is RED else 0, burnt=0))

    @property
    def verdict(self):
        return self.referee.verdict

    @property
    def fouls(self):
        return [str(ruling.foul.rule) for turn in self.verdict.all_turns for ruling in turn.fouls]

    @property
    def questions(self):
        return [str(ruling.question) for turn in self.verdict.all_turns for ruling in turn.questions]

    @property
    def notices(self):
        return [str(notice.kind) for notice in self.verdict.notices[1:]]

    @property
    def last_reading(self):
        return sum(isinstance(event, Seen) for event in self.referee.events) - 1

    def tell(self, event):
        self.referee.feed(event)
        return self

    def look(self, lab=None, unsure=None, covered=(), seconds=5, **flags):
        """A reading of the table, or of what the camera takes it for. `unsure` changes fields of rooms' readings."""
        self.time += seconds
        reading = reading_of(lab or self.lab, self.time)
        changes = {cell(name): fields for name, fields in (unsure or {}).items()}
        covered = {place(name) for name in covered}
        rooms = {
            r.cell: replace(r, seen=self.time, **changes.get(r.cell, {}))
            for r in reading.rooms
            if r.cell not in covered
        }
        self.seen = rooms | {at: replace(room, covered=True) for at, room in self.seen.items() if at in covered}
        hidden = frozenset(covered - self.seen.keys())
        if self.pile and self.pile_in_view:
            self.pile = replace(self.pile, seen=self.time)
        rooms = tuple(self.seen.values())
        return self.tell(Seen(replace(reading, rooms=rooms, hidden=hidden, pile=self.pile, **flags)))

    def discard(self, name, likeliest=()):
        """A card is laid on the pile before the next reading."""
        self.pile = TopCard(name, likeliest, self.time + 3, self.time + 4, self.time + 4)
        return self

    def wait(self, **flags):
        """Nothing happens for longer than anybody holds a piece."""
        return self.look(seconds=90, **flags)

    def end(self):
        return self.tell(SourceEnded())

    def changed(self, rooms):
        """The lab with these rooms' contents replaced. None lifts a tile, and a new cell lays one."""
        lab = self.lab
        for name, letters in rooms.items():
            at = place(name)
            lab = lab.without_room(at) if letters is None else lab.with_rooms({at: room(letters, self.face)})
        return lab

    def reach(self, *changes, **flags):
        """One reach of the hand for each change, and a reading after each."""
        for rooms in changes:
            self.lab = self.changed(rooms)
            self.look(**flags)
        return self


TOP, MIDDLE, BOTTOM = Cell(0, -2), Cell(1, -1), Cell(2, -2)  # where the first tiles can be laid
