"""A game with no mouse."""

from PySide6.QtWidgets import QApplication

from cakeref.referee import Answer, CountsCorrected
from cakeref.rules import Activate, Card, Cell, Colour, Move, Recycle, TakeBonus

RED, BLUE = Colour.RED, Colour.BLUE


def test_two_turns_are_played_with_arrows_and_enter_alone(by_hand):
    app = by_hand
    app.type("Down")
    assert app.play.table.focused == Cell(1, 1)
    app.type("Return")
    assert app.play.table.focused in app.play.table.shown.targets
    app.type("Right", "Down", "Return")
    assert QApplication.focusWidget() is app.play.panel.legal_actions.choices
    app.type("Return", "Return", "Down", "Return", "Return")
    (turn,) = app.verdict.turns
    assert turn.actions[:3] == (Move(Cell(1, 1), Cell(1, 3), 1), TakeBonus(), Activate(Cell(1, 9)))
    assert isinstance(turn.actions[3], Recycle) and app.headline.title == "Blue to play"
    app.type(*["Return"] * 6)
    assert len(app.verdict.turns) == 2 and not app.verdict.rulings


def test_a_card_is_played_from_the_keyboard(by_hand):
    app = by_hand
    app.controller.tell(CountsCorrected(RED, cards=1))
    app.settle()
    app.type("F1", "Tab", "Return", "Return")
    assert app.verdict.current.cards == (Card.CAKE,)


def test_escape_goes_back_one_step_at_a_time(by_hand):
    app = by_hand
    app.type("Return", "Return")
    assert app.controller.selection.target
    app.type("Esc")
    assert app.controller.selection.room and not app.controller.selection.target
    app.type("Esc")
    assert not app.controller.selection.room and app.play.table.focused


def test_the_focus_goes_to_a_fouls_answers_and_leaves_with_them(players):
    app = players.app
    players.jump()
    app.type("Tab", "Return")
    assert app.verdict.rulings[0].answer is Answer.LET_STAND and QApplication.focusWidget() is app.play


def test_a_room_is_corrected_from_the_keyboard(players):
    app = players.app
    app.type("Right", "Return")
    stops = 0
    while QApplication.focusWidget() is not app.play.panel.room_editor.subjects[RED].plus and stops < 20:
        app.type("Tab")
        stops += 1
    app.type("Space")
    assert stops <= 4 and app.shown(Cell(0, 0)).subjects == {RED: 2, BLUE: 1}
