"""The buttons that the headline offers, which are also the keys 1 to 4."""

from dataclasses import dataclass
from enum import StrEnum

from cakeref.i18n import Translator
from cakeref.i18n.names import answer_name
from cakeref.i18n.rulings import rule_title
from cakeref.presenters.view_state import ViewState
from cakeref.referee import Answer, EndedNow, Ruling
from cakeref.rules import Rule
from cakeref.session import Session

MOST_OFFERS = 4


class Command(StrEnum):
    OVERRULE_CAMERA = "overrule-camera"
    CORRECT_ROOM = "correct-room"
    CALL_FOUL = "call-foul"
    ENTER_TURN = "enter-turn"
    TAKE_BACK = "take-back"  # the last action of a draft
    OTHER_HINT = "other-hint"
    TRY_HINT = "try-hint"
    HINT_FOR_NEXT_PLAYER = "hint-for-next-player"
    CANCEL = "cancel"
    BACK_TO_NOW = "back-to-now"
    RESUME = "resume"
    END_NOW = "end-now"
    START_ANYWAY = "start-anyway"


@dataclass(frozen=True, slots=True)
class Offer:
    text: str
    does: Answer | Command
    chosen: bool = False


def answers(view_state: ViewState, ruling: Ruling) -> tuple[Offer, ...]:
    tr = view_state.tr

    def offered(*given: Answer) -> tuple[Offer, ...]:
        return tuple(Offer(answer_name(tr, answer), answer, answer is ruling.answer) for answer in given)

    if ruling.foul is None:
        finished = view_state.turn_of(ruling) is not view_state.snapshot.verdict.current
        return (
            Offer(f"{answer_name(tr, Answer.FOUL)}…", Command.CALL_FOUL),
            *offered(Answer.FAIR),
            *([Offer(tr("Enter the turn…"), Command.ENTER_TURN)] if finished else []),
            *([Offer(tr("Correct a room…"), Command.CORRECT_ROOM)] if ruling.rooms else []),
        )
    if ruling.called:
        return offered(Answer.MENDED, Answer.LET_STAND, Answer.FAIR)
    camera = () if view_state.snapshot.by_hand else (Answer.CAMERA_WRONG,)
    if ruling.question:
        return offered(Answer.FOUL, Answer.FAIR, *camera)
    excuse = Answer.CHARACTER_ALLOWS if _character_is_active(view_state, ruling) else Answer.FAIR
    return offered(Answer.WILL_FIX, Answer.LET_STAND, excuse, *camera)


def carry_out(command: Command, session: Session) -> None:
    """For the commands that change the game. The others only change what is shown."""
    match command:
        case Command.RESUME:
            session.feeder.resume()
        case Command.END_NOW:
            session.editor.do(EndedNow())
        case Command.START_ANYWAY:
            session.feeder.stop_awaiting_set_up()


def callable_rules(tr: Translator) -> dict[Rule, str]:
    """With their titles, for a foul that the players call. The others can be broken only by a program."""
    rules = (rule for rule in Rule if rule not in (Rule.NO_SUCH_ROOM, Rule.NO_SUCH_PIECE, Rule.GAME_OVER))
    return dict(sorted(((rule, rule_title(tr, rule)) for rule in rules), key=lambda pair: pair[1]))


def _character_is_active(view_state: ViewState, ruling: Ruling) -> bool:
    """Any played card has one on its back, whether or not cakeref knows which."""
    turns = view_state.snapshot.verdict.all_turns[: view_state.turn_of(ruling).number]
    return view_state.snapshot.house.use_characters and any(turn.cards or turn.character for turn in turns)
