"""One moment of a game as a value, to stand beside another or to be shared as a picture."""

from dataclasses import dataclass, replace

from cakeref.i18n.names import clock
from cakeref.presenters.lab_map import LabMap, lab_map
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.room_facts import differing_rooms
from cakeref.presenters.scores import Score, scores
from cakeref.presenters.selection import Selection
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Pass
from cakeref.session.timeline import pictured_reading
from cakeref.vision import Observation


@dataclass(frozen=True, slots=True)
class Moment:
    caption: str
    lab: LabMap
    scores: tuple[Score, ...]


def moment(view_state: ViewState, observation: Observation | None) -> Moment:
    """The one in view, with no marks of what the players have picked. `observation` belongs to its picture."""
    selection = view_state.selection
    plain = replace(view_state, selection=Selection(selection.position, draft=selection.draft))
    return Moment(caption(plain), lab_map(plain, LegalActions(), observation), scores(plain))


def moment_beside(then: ViewState, view_state: ViewState, observation: Observation | None) -> Moment:
    """With the rooms marked that differ from those in view."""
    shown = moment(then, observation)
    differing = differing_rooms(then.game.lab, view_state.game.lab) if then.game and view_state.game else ()
    return replace(shown, lab=replace(shown.lab, differing=differing))


def caption(view_state: ViewState) -> str:
    tr, words, game, snapshot = view_state.tr, view_state.words, view_state.game, view_state.snapshot
    if game is None:
        return tr("Before the game")
    if trial := view_state.trial:
        return tr("Trial: {what}", what=". ".join(map(words.action, trial.actions[-2:])) or words.standing(game, False))
    if view_state.single_picture or view_state.ended:
        return words.standing(game, view_state.ended)
    if (turn := view_state.turn_at(view_state.position)) is None:
        return tr("The start of the game")
    steps = (one for one in turn.steps if snapshot.by_hand or (one.reading or 0) <= view_state.position)
    done = [words.action(one.action) for one in steps if not (turn.guessed or isinstance(one.action, Pass))]
    time = "" if snapshot.by_hand else clock(snapshot.observations[view_state.position].reading.time)
    what = words.headline(view_state.ruling) if view_state.ruling else next(reversed(done), "")
    return " · ".join(filter(None, (time, words.turn_title(turn), what)))


def picture_of(view_state: ViewState, position: int) -> int | None:
    """The reading with the clearest picture of that position. None if the record has none of it."""
    snapshot = view_state.snapshot
    if not snapshot.observations:
        return None
    return pictured_reading(position, snapshot.stops, snapshot.observations, snapshot.pictured)


def picture_warning(view_state: ViewState, shown: Observation) -> str:
    """An old record has pictures of only some moments, and the nearest one stands in."""
    if picture_of(view_state, view_state.position) is not None:
        return ""
    return view_state.tr("No picture of this moment was kept. This one is from {time}.", time=clock(shown.reading.time))
