"""Reading a single picture."""

from collections.abc import Iterator

from cakeref.i18n import tr, trn
from cakeref.i18n.names import advice_text
from cakeref.i18n.wording import Wording
from cakeref.referee import lab_of
from cakeref.rules import Game, HouseRules
from cakeref.rules.parts import CAKES_EACH, ROOMS_IN_LAB, SUBJECTS_EACH
from cakeref.session.results import Table
from cakeref.vision.sight import Advice, Sight


def table_of(sight: Sight, house: HouseRules | None = None) -> Table:
    rooms = sight.reading.rooms
    game = Game.of(lab_of(rooms), house=house)
    covered = frozenset(room.cell for room in rooms if room.covered)
    unsure = frozenset(room.cell for room in rooms if not room.sure) - covered
    advice = (one for one in sight.advice if not (covered and one is Advice.COVERED))
    words, warnings = Wording.of_game(game), [*map(advice_text, advice), *_oddities(game)]
    if covered:
        hidden = words.rooms(sorted(covered))
        warnings.append(
            tr("cakeref cannot see all of {rooms}, so pieces there may be missing from the count.", rooms=hidden)
        )
    if unsure:
        warnings.append(tr("Check the pieces in {rooms}.", rooms=words.rooms(sorted(unsure))))
    centres = {room.cell: sight.view.centre(room.cell) for room in rooms}
    return Table(game, centres, unsure | covered, tuple(warnings), covered)


def _oddities(game: Game) -> Iterator[str]:
    if len(game.lab) != ROOMS_IN_LAB:
        yield trn("Found {n} room, and a lab has 15.", "Found {n} rooms, and a lab has 15.", len(game.lab))
    for colour in game.colours:
        if game.lab.subjects(colour) > SUBJECTS_EACH or game.lab.cakes(colour) > CAKES_EACH:
            yield tr("{player} seems to have more pieces than the box holds.", player=Wording().player(colour))
