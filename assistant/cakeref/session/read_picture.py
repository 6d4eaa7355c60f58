"""Reading a single picture."""

from collections.abc import Iterator

from cakeref.i18n import tr, trn
from cakeref.i18n.names import advice_text
from cakeref.i18n.wording import Wording
from cakeref.referee import lab_of
from cakeref.rules import Game, HouseRules
from cakeref.rules.parts import CAKES_EACH, ROOMS_IN_LAB, SUBJECTS_EACH
from cakeref.session.results import Table
from cakeref.vision.sight import Sight


def table_of(sight: Sight, house: HouseRules | None = None) -> Table:
    rooms = sight.reading.rooms
    game = Game.of(lab_of(rooms), house=house)
    unsure = frozenset(room.cell for room in rooms if not room.sure)
    warnings = [*map(advice_text, sight.advice), *_oddities(game)]
    if unsure:
        warnings.append(tr("Check the pieces in {rooms}.", rooms=Wording.of_game(game).rooms(sorted(unsure))))
    return Table(game, {room.cell: sight.view.centre(room.cell) for room in rooms}, unsure, tuple(warnings))


def _oddities(game: Game) -> Iterator[str]:
    if len(game.lab) != ROOMS_IN_LAB:
        yield trn("Found {n} room, and a lab has 15.", "Found {n} rooms, and a lab has 15.", len(game.lab))
    for colour in game.colours:
        if game.lab.subjects(colour) > SUBJECTS_EACH or game.lab.cakes(colour) > CAKES_EACH:
            yield tr("{player} seems to have more pieces than the box holds.", player=Wording().player(colour))
