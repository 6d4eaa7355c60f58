"""Finding one's place: the start of a game, the middle of one, and a lab whose cells have slipped."""

from cakeref.referee.model import costs
from cakeref.referee.model.hypothesis import Aside, Hypothesis, Moment
from cakeref.referee.results.verdict import News
from cakeref.referee.search.misreads import FEWEST_ROOMS
from cakeref.rules import Colour, Game, HouseRules, Lab, Player, Token, layout
from cakeref.rules.parts import CARDS_IN_BOX, ROOMS_IN_LAB, START_SUBJECTS

SUBJECTS_TO_PLAY = 3  # of a colour's four, the camera must see this many at the start
MOST_ROOMS_CHANGED = 4  # by a first move that was missed, its bonus, and a misread
KEEP_CELLS = 4.0  # how much better another alignment must fit when the camera vouches for its cells


def being_set_up(lab: Lab, house: HouseRules) -> bool:
    """Whether the lab holds nothing that the start position lacks."""
    edge = layout.edge(lab.shape, 1 if house.right_to_left else -1)
    if not layout.is_start_shape(lab):
        return False
    return all(
        not room.cakes and all(n <= START_SUBJECTS[cell.row] * (cell in edge) for n in room.subject_counts.values())
        for cell, room in lab.items()
    )


def starting(lab: Lab, house: HouseRules, players: tuple[Colour, ...], moment: Moment, cost: float) -> list[Hypothesis]:
    """The start position on these tiles, if they lie as at the start and the players have turned up."""
    colours = players or tuple(colour for colour in Colour if lab.subjects(colour) >= SUBJECTS_TO_PLAY)
    if len(colours) < 2 or not all(map(lab.subjects, colours)) or not layout.is_start_shape(lab):
        return []
    game = Game.start(colours, lab, house)
    changed = sum(room[:2] != lab[cell][:2] for cell, room in game.lab.items())
    return [Hypothesis(game, cost, Aside(moment, News.STARTED))] if changed <= MOST_ROOMS_CHANGED else []


def joining(lab: Lab, house: HouseRules, players: tuple[Colour, ...], moment: Moment, cost: float) -> list[Hypothesis]:
    """A game that was under way before the camera saw it. Where a colour has only cakes left, it has likely ended."""
    hypotheses = []
    colours = players or lab.colours
    knocked_out = [colour for colour in colours if not lab.subjects(colour)]
    if len(colours) > 1 and knocked_out and all(map(lab.cakes, knocked_out)) and len(lab) >= ROOMS_IN_LAB:
        hypotheses.append(_joined(lab, house, colours, moment, cost))
        cost += costs.STRAY_CAKES
    colours = players or tuple(filter(lab.subjects, Colour))
    if len(colours) > 1 and all(map(lab.subjects, colours)) and len(lab) >= FEWEST_ROOMS:
        hypotheses.append(_joined(lab, house, colours, moment, cost))
    return hypotheses


def _joined(lab: Lab, house: HouseRules, colours: tuple[Colour, ...], moment: Moment, cost: float) -> Hypothesis:
    unknown = tuple(Player(colour, maybe_cards=CARDS_IN_BOX, burnt_known=False) for colour in colours)
    game = Game(lab.with_token(Token.GLADOS, None), unknown, colours[0], house)
    note = Aside(moment, News.JOINED)
    return Hypothesis(game, cost + costs.JOIN, note, joined=True, adrift=True, armed=True, unnamed=house.use_characters)


def align(known: Lab, seen: Lab, shift: int, anchored: bool) -> int:
    """The shift that best lays a reading's cells on the known lab. `shift` is the one that held until now."""
    if not known or not seen or (anchored and _misfit(known, seen, shift) <= KEEP_CELLS):
        return shift
    left = min(cell.x for cell in known) - min(cell.x for cell in seen)
    shifts = dict.fromkeys((shift, *range(left - 6, left + 7)))
    loyalty = KEEP_CELLS if anchored else 0.5
    return min(shifts, key=lambda by: _misfit(known, seen, by) - loyalty * (by == shift))


def _misfit(known: Lab, seen: Lab, shift: int) -> float:
    total = 0.0
    for cell, room in seen.items():
        old = known.get(cell._replace(x=cell.x + shift))
        if old is None:
            total += 2
        else:
            total += (old.subjects != room.subjects) * 0.5 + (old.cakes != room.cakes)
            total += None not in (old.rewards, room.rewards) and old.rewards != room.rewards
    return total
