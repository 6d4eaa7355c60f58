import multiprocessing

from cakeref.presenters.headline import Tone
from cakeref.referee import EndedNow
from cakeref.rules import Move, Recycle, moves
from tests.gui.conftest import FACE


def hint(app):
    app.press("H")
    app.wait(lambda: app.controller.view_state.hint.shown)
    return app.controller.view_state.hint.shown


def test_hints_are_off_until_they_are_switched_on(players):
    app = players.app
    players.first_round()
    app.press("H")
    assert app.controller.selection.hint is None and not app.play.hint.isVisible()
    app.click("Switch them on")
    app.wait(lambda: app.headline.title.startswith("Hint for Red: "))
    assert app.play.hint.isVisible() and app.window.context.settings.hints
    app.menu("Give hints")
    assert app.headline.title == "Red to play" and not app.play.table.shown.step_numbers


def test_a_hint_is_drawn_and_stays_while_it_is_followed(players):
    app = players.app
    app.menu("Give hints")
    players.first_round()
    advised = hint(app)
    played = next(at for at, action in enumerate(advised.actions) if isinstance(action, Move))
    move = advised.actions[played]
    assert app.play.table.shown.step_arrows == ((move.source, move.target),)
    assert played + 1 in app.play.table.shown.step_numbers[move.target]
    assert f"{played + 1}. Move " in app.text() and "not all confirmed" in app.text()
    players.do(*advised.actions[: played + 1])
    assert app.controller.view_state.hint.shown == advised
    players.do(
        *(Recycle(one.target, FACE) if isinstance(one, Recycle) else one for one in advised.actions[played + 1 :])
    )
    app.wait(lambda: app.headline.title == "Blue to play")


def test_a_hint_goes_when_its_player_does_something_else(players):
    app = players.app
    app.menu("Give hints")
    players.first_round()
    advised = [action.rooms for action in hint(app).actions]
    players.do(next(move for move in moves(players.game) if move.rooms not in advised))
    app.wait(lambda: app.headline.title == "Red to play")


def test_another_way_and_trying_it_change_nothing(players):
    app = players.app
    app.menu("Give hints")
    players.first_round()
    verdict, best = app.verdict, hint(app)
    app.press("2")
    second = app.controller.view_state.hint.shown
    assert second != best and app.offers == ["Try it", "Another way (2 of 3)", "Close"]
    app.click("Try it")
    assert app.headline.tone is Tone.TRIAL and app.controller.view_state.trial.actions == second.actions
    hint(app)
    assert app.headline.title.startswith("Hint for Blue") and app.headline.tone is Tone.TRIAL
    app.type("Esc", "Esc")
    assert (app.headline.title, app.verdict) == ("Red to play", verdict)


def test_on_a_photo_the_players_say_whose_turn_it_is(launch, demo):
    app = launch()
    app.menu("Give hints")
    app.open(demo / "table.jpg")
    app.wait(lambda: app.controller.source_status.finished and app.play.table.shown.rooms)
    hint(app)
    second = app.controller.view_state.hint.game.next_colour.title()
    app.click(f"It is {second}'s turn")
    app.wait(lambda: app.headline.title.startswith(f"Hint for {second}: "))


def test_an_adviser_that_died_says_so_and_starts_again(players):
    app = players.app
    app.menu("Give hints")
    players.first_round()
    hint(app)
    for child in multiprocessing.active_children():
        child.kill()
        child.join()
    app.press("H")
    app.wait(lambda: "stopped unexpectedly" in app.text())
    assert app.headline.title == "Red to play" and hint(app).actions


def test_the_review_of_the_demo(launch, demo):
    app = launch()
    app.open(demo / "demo.mp4")
    app.wait(lambda: app.window.screens.showing_end and app.controller.source_status.finished)
    review, verdict = app.screen.review, app.verdict
    app.click("Where the game turned")
    app.wait(lambda: review.shown)
    assert not review.progress.isVisible() and "not all confirmed" in app.text()
    series = review.chart.series.values
    assert {len(values) for values in series.values()} == {len(verdict.turns) + 1}
    assert all(abs(sum(at) - 100) < 0.01 for at in zip(*series.values(), strict=True))
    assert series[verdict.winners[0]][-1] == 100
    assert len(points := review.shown.turning_points) == 3
    for point in points:
        assert not point.turn.fouls and point.suggestion.chance * 100 > series[point.turn.player][point.turn.number]
        assert all(text in app.text() for text in (point.title, point.played.title, point.better.reason))
        gained = point.turn.lab.cakes(point.turn.player) - point.game.lab.cakes(point.turn.player)
        assert f"Gains you {gained} cake" not in point.better.reason, "the turn that was played did that too"
    app.click("Show it on the table")
    assert app.screen is app.play and app.headline.detail == points[-1].better.reason
    app.click("Try it")
    assert app.controller.view_state.trial.actions == points[-1].better.actions


def test_a_game_with_no_turn_has_no_review(by_hand):
    by_hand.controller.tell(EndedNow())
    by_hand.wait(lambda: by_hand.window.screens.showing_end)
    assert not by_hand.screen.turned.isVisible()
