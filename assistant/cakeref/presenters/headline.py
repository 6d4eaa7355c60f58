"""The one big sentence at the top of the screen, the line under it, and the buttons that go with them."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cakeref.i18n.hint_wording import percent
from cakeref.i18n.names import answer_name, cause_text
from cakeref.i18n.rulings import rule_title
from cakeref.presenters.drafts import Trial, TurnDraft
from cakeref.presenters.ending_warnings import ending_warning
from cakeref.presenters.hints import doubts_of_hint
from cakeref.presenters.legal_actions import LegalActions
from cakeref.presenters.offers import Command, Offer, answers
from cakeref.presenters.phases import prompt
from cakeref.presenters.room_facts import cake_changes, changes, majority_text
from cakeref.presenters.scores import colour_trouble
from cakeref.presenters.selection import Hint, Preview
from cakeref.presenters.set_up import SetUp
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Ruling
from cakeref.rules import Cell, Colour, Game
from cakeref.session.single_picture import PicturedGame


class Tone(StrEnum):
    PLAIN = "plain"
    FOUL = "foul"
    QUESTION = "question"
    LOST = "lost"
    PAST = "past"
    ENTERING = "entering"
    TRIAL = "trial"


@dataclass(frozen=True, slots=True)
class Headline:
    title: str
    detail: str = ""
    tone: Tone = Tone.PLAIN
    player: Colour | None = None
    offers: tuple[Offer, ...] = ()
    caption: str = ""  # written on the picture


@dataclass(frozen=True, slots=True)
class OpenRuling:
    """The most pressing of those that the headline does not show."""

    ruling: str
    text: str
    more: int
    foul: bool


def headline(view_state: ViewState, legal: LegalActions, guide: SetUp | None = None) -> Headline:
    shown, tr = _headline(view_state, legal, guide), view_state.tr
    if view_state.selection.refused is None:
        return shown
    foul, player = view_state.selection.refused
    title = tr("Not allowed: {rule}", rule=rule_title(tr, foul.rule).lower())
    return replace(shown, title=title, detail=view_state.words.rule(foul, player))


def _headline(view_state: ViewState, legal: LegalActions, guide: SetUp | None) -> Headline:
    tr, game, selection = view_state.tr, view_state.game, view_state.selection
    if view_state.hint:
        return _hint(view_state, view_state.hint)
    if view_state.trial:
        return _trial(view_state, view_state.trial, legal)
    if selection.adding_tile:
        cancel = Offer(tr("Cancel"), Command.CANCEL)
        return Headline(tr("Where is a tile missing?"), tr("Choose its place."), Tone.ENTERING, offers=(cancel,))
    if view_state.single_picture:
        return _with_room(view_state, _picture(view_state))
    if game and isinstance(selection.draft, TurnDraft):
        return _draft(view_state, selection.draft, prompt(view_state, game, legal.phase) if legal.phase else "")
    if game and selection.preview:
        return _preview(view_state, game, selection.preview)
    if view_state.ruling:
        return _ruling(view_state, view_state.ruling)
    if view_state.lost:
        return Headline(tr("I cannot follow the game"), cause_text(tr, view_state.lost), Tone.LOST)
    if guide:
        waiting = view_state.snapshot.awaiting_set_up
        anyway = (Offer(tr("Start from this position"), Command.START_ANYWAY),) if waiting else ()
        return Headline(tr("Set up the rematch") if waiting else tr("Set up the lab"), guide.prompt, offers=anyway)
    shown = _past(view_state, legal) if view_state.past else _present(view_state, legal)
    return shown if view_state.past and shown.caption else _with_room(view_state, shown)


def open_ruling(view_state: ViewState) -> OpenRuling | None:
    others = [one for one in reversed(view_state.open_rulings) if one != view_state.ruling]
    if not others or isinstance(view_state.selection.draft, TurnDraft):
        return None
    first = min(others, key=lambda one: one.question is not None)
    number, what = view_state.turn_of(first).number, view_state.words.headline(first)
    text = view_state.tr("Turn {number}: {what}", number=number, what=what)
    return OpenRuling(first.id, text, len(others) - 1, first.question is None)


def _with_room(view_state: ViewState, shown: Headline) -> Headline:
    """Says who has the chosen room's majority, large enough for the whole table."""
    game, room = view_state.game, view_state.room
    if not (game and room) or view_state.playable:
        return shown
    return replace(shown, caption=_majority_caption(view_state, game, room))


def _majority_caption(view_state: ViewState, game: Game, room: Cell) -> str:
    doubt = view_state.tr("cakeref is unsure of it.") if room in view_state.unsure else ""
    return f"{view_state.words.room(room)}: {majority_text(view_state.words, game, room)} {doubt}".strip()


def _present(view_state: ViewState, legal: LegalActions) -> Headline:
    tr, game, verdict, words = view_state.tr, view_state.game, view_state.snapshot.verdict, view_state.words
    if game is None or not view_state.begun:
        if view_state.watching:
            return Headline(tr("Waiting for the start position"), tr("Nothing is judged until the game begins."))
        return Headline(tr("No game was found"), view_state.snapshot.source)
    if verdict.over:
        return Headline(words.result(verdict), words.ending(verdict))
    if verdict.paused:
        resume = Offer(tr("Resume"), Command.RESUME)
        return Headline(tr("Paused"), tr("Nothing is judged until you resume."), Tone.PAST, offers=(resume,))
    if verdict.may_be_over:
        detail = tr("It seems so, unless a piece is still in somebody's hand.")
        count = Offer(tr("Yes, count the cakes"), Command.END_NOW)
        return Headline(tr("Is the game over?"), detail, Tone.QUESTION, offers=(count,))
    return replace(_turn(view_state, game, legal), caption=ending_warning(view_state))


def _turn(view_state: ViewState, game: Game, legal: LegalActions) -> Headline:
    tr = view_state.tr
    detail = prompt(view_state, game, legal.phase) if legal.phase else ""
    if view_state.turn_known:
        return Headline(tr("{player} to play", player=view_state.words.player(game.turn)), detail, player=game.turn)
    if view_state.snapshot.verdict.all_turns:
        return Headline(tr("Next player, please"), detail or tr("cakeref learns the turn order as you play."))
    return Headline(
        tr("Ready for the first move"), detail or tr("Move one or more subjects from one room to an adjacent room.")
    )


def _past(view_state: ViewState, legal: LegalActions) -> Headline:
    tr, game, turn = view_state.tr, view_state.game, view_state.coming_turn
    shown = _turn(view_state, game, legal) if game else Headline(tr("Before the game"))
    if game and turn:
        shown = replace(shown, title=tr("Turn {number}: {what}", number=turn.number, what=shown.title))
    going_on = view_state.watching or (view_state.snapshot.by_hand and not view_state.snapshot.verdict.over)
    return replace(
        shown,
        tone=Tone.PAST,
        offers=(Offer(tr("Back to now"), Command.BACK_TO_NOW),) if going_on else (),
        caption=tr("You are looking at the past.") if going_on else "",
    )


def _ruling(view_state: ViewState, ruling: Ruling) -> Headline:
    tr, words = view_state.tr, view_state.words
    offers, detail = answers(view_state, ruling), f"{words.explanation(ruling)} {words.unconfirmed(ruling)}".strip()
    past = tr("You are looking at the past.") if view_state.past and view_state.watching else ""
    if ruling.waived and ruling.answer:
        return Headline(
            f"{words.title(ruling)} · {answer_name(tr, ruling.answer)}", detail, Tone.PAST, offers=offers, caption=past
        )
    if ruling.question:
        return Headline(words.headline(ruling), detail, Tone.QUESTION, offers=offers, caption=past)
    title = tr("Foul: {what}", what=words.headline(ruling))
    return Headline(title, detail, Tone.FOUL, ruling.culprit, offers, past or words.remedy(ruling))


def _preview(view_state: ViewState, game: Game, preview: Preview) -> Headline:
    tr = view_state.tr
    changed = " ".join(changes(view_state.words, preview.now or game, preview.then or game))
    offers = (
        Offer(tr("Yes, the camera is wrong"), Command.OVERRULE_CAMERA),
        Offer(tr("Correct a room…"), Command.CORRECT_ROOM),
        Offer(tr("Cancel"), Command.CANCEL),
    )
    if not changed:
        detail = tr("The ruling would be withdrawn, and no piece on the map would change.")
        return Headline(tr("Is the camera wrong?"), detail, Tone.QUESTION, offers=offers)
    caption = tr("Agree only if the camera has misread these rooms.")
    return Headline(tr("Change the map like this?"), changed, Tone.QUESTION, offers=offers, caption=caption)


def _draft(view_state: ViewState, draft: TurnDraft, detail: str) -> Headline:
    tr, player = view_state.tr, draft.start.turn
    title = tr(
        "What did {player} do in turn {number}?", player=view_state.words.player(player), number=draft.turn.number
    )
    back = (Offer(tr("Take back"), Command.TAKE_BACK),) if draft.actions else ()
    offers = (Offer(tr("Cancel"), Command.CANCEL), *back)
    return Headline(title, detail, Tone.ENTERING, player, offers, tr("Enter the turn here. Leave the table as it is."))


def _trial(view_state: ViewState, trial: Trial, legal: LegalActions) -> Headline:
    tr, words, game = view_state.tr, view_state.words, trial.game
    title = tr("Trial: {what}", what=words.standing(game, game.over))
    detail = f"{words.player(game.turn)}: {prompt(view_state, game, legal.phase)}" if legal.phase else ""
    back = (Offer(tr("Take back"), Command.TAKE_BACK),) if trial.actions else ()
    offers = (Offer(tr("Leave the trial"), Command.CANCEL), *back)
    said = [*cake_changes(words, trial.start, game)]
    room = view_state.room or next((cell for action in trial.actions[-1:] for cell in action.rooms[-1:]), None)
    if room and room in game.lab:
        said.insert(0, _majority_caption(view_state, game, room))
    caption = " ".join(said) or tr("This is only a trial. Esc returns to the game.")
    return Headline(
        title, tr("The game would be over.") if game.over else detail, Tone.TRIAL, game.turn, offers, caption
    )


def _hint(view_state: ViewState, hint: Hint) -> Headline:
    tr, words, turn = view_state.tr, view_state.words, hint.game.turn
    close = Offer(tr("Close"), Command.CANCEL)
    if not (shown := hint.shown):
        title = tr("Looking for a hint for {player}…", player=words.player(turn))
        return Headline(title, player=turn, offers=(close,))
    offers = [Offer(tr("Try it"), Command.TRY_HINT)]
    if len(hint.suggestions) > 1:
        text = tr("Another way ({number} of {count})", number=hint.chosen + 1, count=len(hint.suggestions))
        offers.append(Offer(text, Command.OTHER_HINT))
    if not view_state.turn_known:
        text = tr("It is {player}'s turn", player=words.player(hint.game.next_colour))
        offers.append(Offer(text, Command.HINT_FOR_NEXT_PLAYER))
    title = tr("Hint for {player}: {percent} to win", player=words.player(turn), percent=percent(tr, shown.chance))
    said = doubts_of_hint(view_state, hint.game, (), shown.actions)
    said += [tr("This is only a trial.")] if view_state.trial else []
    tone = Tone.TRIAL if view_state.trial else Tone.PAST if view_state.past else Tone.PLAIN
    return Headline(title, words.reason(turn, shown.reasons), tone, turn, (*offers, close), " ".join(said))


def _picture(view_state: ViewState) -> Headline:
    tr, game, name = view_state.tr, view_state.game, view_state.snapshot.source
    if game is None:
        return Headline(tr("Looking for the lab…") if view_state.watching else tr("No lab in this picture."), name)
    if trouble := colour_trouble(view_state):
        return Headline(tr("No result"), cause_text(tr, trouble), Tone.LOST)
    words, doubtful = view_state.words, sorted((view_state.unsure | view_state.covered) & game.lab.shape)
    title = words.standing(game, PicturedGame(game, view_state.unsure, view_state.covered).over)
    if doubtful:
        detail = tr("cakeref is unsure of {rooms}, so this may be wrong.", rooms=words.rooms(doubtful))
        return Headline(title, detail, Tone.QUESTION)
    return Headline(title, tr("Click a room to see its majority, or drag a subject to try a move."))
