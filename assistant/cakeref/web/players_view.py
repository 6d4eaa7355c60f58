"""Fills the parts of the players' page from the presenters."""

from dataclasses import dataclass, replace

from cakeref.i18n import Translator
from cakeref.i18n.names import distrust_text
from cakeref.presenters.character import character_panel
from cakeref.presenters.close_ups import close_ups
from cakeref.presenters.headline import Headline, headline, open_ruling
from cakeref.presenters.hints import can_hint
from cakeref.presenters.lab_map import bare_map, with_marks
from cakeref.presenters.legal_actions import actions_to_show
from cakeref.presenters.log import rulings_so_far
from cakeref.presenters.offers import Command
from cakeref.presenters.payouts import payouts
from cakeref.presenters.result import result
from cakeref.presenters.scores import camera_caption, scores
from cakeref.presenters.selection import Selection
from cakeref.presenters.set_up import set_up
from cakeref.presenters.view_state import ViewState
from cakeref.rules import Cell, Colour
from cakeref.web.responses import parts_of
from cakeref.web.shared_game import SharedGame


@dataclass(frozen=True, slots=True)
class Choice:
    """What one player has picked. Their page keeps it, and sends it when it opens its stream of events."""

    colour: Colour | None = None
    room: Cell | None = None
    ruling: str | None = None


State = dict[str, object]
MOST_KEPT = 50  # different views of one moment


class PlayersViews:
    """Pages share what they have in common, so that each further one costs the referee little."""

    def __init__(self) -> None:
        self._news: object = None
        self._views: dict[tuple[Translator, str | None], _View] = {}

    def state(self, game: SharedGame | None, tr: Translator, choice: Choice) -> State:
        """HTML for each part of the page, and a few values for its script."""
        if game is None or not game.judging:
            waiting = Headline(tr("No game has begun"), tr("It will appear here as soon as one does."))
            return {"game": "", "headline": parts_of("players_parts.html", tr).headline(waiting)}
        if game.news != self._news or len(self._views) > MOST_KEPT:
            self._news, self._views = game.news, {}
        if (tr, choice.ruling) not in self._views:
            self._views[tr, choice.ruling] = _View(game, game.seen_in(tr, choice.ruling))
        return self._views[tr, choice.ruling].state(choice)


class _View:
    """One moment in one language."""

    def __init__(self, game: SharedGame, view_state: ViewState) -> None:
        self._view_state, observation = view_state, view_state.snapshot.observation
        self._parts = parts_of("players_parts.html", view_state.tr, game=game.id)
        self._guide = set_up(view_state, observation)
        self._bare = bare_map(view_state, observation, self._guide)
        self._rooms, self._common = self._parts.rooms(self._bare), self._common_parts(game)

    def state(self, choice: Choice) -> State:
        common, guide = self._view_state, self._guide
        own = Selection(room=choice.room, ruling=choice.ruling, player=self._if_waiting(choice.colour))
        view_state = replace(common, selection=own)
        legal = actions_to_show(view_state)
        room = next((one for one in self._bare.rooms if one.cell == view_state.room), None)
        lines = () if guide or (common.ruling and not room) else legal.lines
        return self._common | {
            "map": self._parts.map(with_marks(self._bare, view_state, legal, guide), self._rooms),
            "moves": self._parts.moves(lines, room, view_state.editable),
        }

    def _if_waiting(self, colour: Colour | None) -> Colour | None:
        """A player who is waiting sees their own moves."""
        view_state, game = self._view_state, self._view_state.game
        if not (game and colour in game.colours and view_state.begun) or view_state.ended:
            return None
        return None if view_state.turn_known and game.turn == colour else colour

    def _common_parts(self, game: SharedGame) -> State:
        view_state, parts = self._view_state, self._parts
        tr, snapshot, ruling, verdict = (
            view_state.tr,
            view_state.snapshot,
            view_state.ruling,
            view_state.snapshot.verdict,
        )
        shown, standing = headline(view_state, actions_to_show(view_state), self._guide), scores(view_state)
        offers = [offer for offer in shown.offers if offer.does is not Command.ENTER_TURN]  # That needs the window.
        camera = camera_caption(tr, game.source_status) if view_state.live else ""
        doubts = result(view_state).warnings if verdict.over else () if verdict.trusted else (distrust_text(tr),)
        warnings = [text for text in (camera, tr.say(snapshot.save_error or ""), *doubts) if text]
        return {
            "game": game.id,
            "turn": next((score.colour for score in standing if score.on_turn), None),
            "unanswered": [one.id for one in view_state.open_rulings if one.answer is None],
            "headline": parts.headline(shown, opened=ruling and view_state.selection.ruling == ruling.id),
            "offers": parts.offers(offers, ruling),
            "pictures": parts.pictures(close_ups(view_state)),
            "warnings": parts.warnings(warnings, open_ruling(view_state)),
            "hint": parts.hint() if view_state.hints and can_hint(view_state) else "",
            "scores": parts.scores(standing),
            "colours": parts.colours([(one, view_state.words.player(one)) for one in verdict.players or Colour]),
            "character": parts.character(character_panel(view_state)),
            "payouts": parts.payouts(() if verdict.over else payouts(view_state)),
            "rulings": parts.rulings(rulings_so_far(view_state)),
            "report": parts.report() if verdict.game else "",
        }
