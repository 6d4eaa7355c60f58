"""Reading a single picture."""

from collections.abc import Iterator

from assistant.referee import lab_of
from assistant.rules import Game, HouseRules
from assistant.rules.parts import CAKES_EACH, ROOMS_IN_LAB, SUBJECTS_EACH
from assistant.session.results import Table
from assistant.vision.sight import Sight
from assistant.words import tr, trn
from assistant.words.names import advice_text
from assistant.words.wording import Wording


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
