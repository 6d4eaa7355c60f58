"""What one picture gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cakeref.i18n import Translator
from cakeref.i18n.names import advice_text, colour_name
from cakeref.i18n.wording import Wording
from cakeref.rules import Cell, Colour, Game, HouseRules
from cakeref.rules.parts import CAKES_EACH, ROOMS_IN_LAB, SUBJECTS_EACH
from cakeref.session.single_picture import PicturedGame
from cakeref.vision.observation import COLOUR_ADVICE, Advice, Observation


@dataclass(frozen=True, slots=True)
class Table:
    """What one picture shows. Its smallest `x` is 0."""

    game: Game  # whose turn it is, the hands and the burnt cakes cannot be seen
    centres: Mapping[Cell, tuple[float, float]]  # in pixels
    unsure: frozenset[Cell]
    warnings: tuple[str, ...]
    covered: frozenset[Cell] = frozenset()  # rooms that something hides. They are unsure too
    colours_known: bool = True  # False if the picture has no colour, or wrong ones. Nobody leads then

    @property
    def cakes(self) -> dict[Colour, int]:
        """For each colour that has a piece in the lab."""
        return {colour: self.game.lab.cakes(colour) for colour in self.game.lab.colours}

    @property
    def leaders(self) -> tuple[Colour, ...]:
        return self.game.leaders if self.cakes and self.colours_known else ()

    @property
    def game_over(self) -> bool:
        return PicturedGame(self.game, self.unsure, self.covered).over


def table_of(tr: Translator, observation: Observation, house: HouseRules | None = None) -> Table:
    pictured = PicturedGame.of(observation.reading, house)
    game, covered, unsure = pictured.game, pictured.covered, pictured.unsure - pictured.covered
    advice = (one for one in observation.advice if not (covered and one is Advice.COVERED))
    words, warnings = Wording.of_game(tr, game), [*(advice_text(tr, one) for one in advice), *_oddities(tr, game)]
    if covered:
        hidden = words.rooms(sorted(covered))
        warnings.append(
            tr("cakeref cannot see all of {rooms}, so pieces there may be missing from the count.", rooms=hidden)
        )
    colours_known = observation.reading.trouble not in COLOUR_ADVICE
    if unsure and colours_known:
        warnings.append(tr("Check the pieces in {rooms}.", rooms=words.rooms(sorted(unsure))))
    centres = {room.cell: observation.view.centre(room.cell) for room in observation.reading.rooms}
    return Table(game, centres, pictured.unsure, tuple(warnings), covered, colours_known)


def _oddities(tr: Translator, game: Game) -> Iterator[str]:
    if len(game.lab) != ROOMS_IN_LAB:
        yield tr.plural(
            "Found {n} room, but a lab has {rooms}.",
            "Found {n} rooms, but a lab has {rooms}.",
            len(game.lab),
            rooms=ROOMS_IN_LAB,
        )
    for colour in game.colours:
        if game.lab.subjects(colour) > SUBJECTS_EACH or game.lab.cakes(colour) > CAKES_EACH:
            yield tr("{player} seems to have more pieces than the box holds.", player=colour_name(tr, colour))
