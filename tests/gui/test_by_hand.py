"""Setting up a position and keeping score with no camera."""

from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.referee import CountsCorrected
from cakeref.rules import Card, Cell, Colour, Phase, Prize, Token

RED, BLUE = Colour.RED, Colour.BLUE


def test_a_turn_is_entered_by_clicks(by_hand):
    app = by_hand
    app.click_room(Cell(1, 1))
    app.click_room(Cell(1, 3))
    assert app.play.panel.legal_actions.choices.count() == 2
    app.choose("Move 1 subject from B5 to B4")
    app.choose("Bonus: a card")
    app.choose("Activate A1")
    app.click_room(app.places[0])
    assert app.play.headline.title.text() == "Blue to play"
    assert len(app.verdict.turns) == 1 and not app.verdict.rulings
    assert app.verdict.game.player(RED).cards == 1

    app.click(app.play.toolbar.undo)
    assert app.play.headline.phases[Phase.RECYCLE].isChecked()


def test_a_position_is_set_up_and_its_rewards_are_paid(by_hand):
    app, editor = by_hand, by_hand.play.panel.room_editor
    app.click_room(Cell(0, 8))
    app.click(editor.subjects[BLUE].plus)
    app.click(editor.cakes[RED].plus)
    app.click(editor.rewards[Prize.CAKE].plus)
    app.press("Esc")
    app.press("F3")
    assert "Blue would get 1 cake. Red would lose 1 cake." in app.text(app.play.panel.old_edge)
    app.press("Esc")
    app.click_room(Cell(1, 1))
    app.choose("Move 2 subjects from B5 to B4")
    app.choose("Activate A1")
    app.choose("Blue puts 1 cake in B5")
    app.click_room(app.places[0])
    assert app.verdict.cakes == {RED: 0, BLUE: 1} and app.verdict.game.player(RED).burnt == 1
    assert [card.score.leading for card in app.play.scoreboard.cards[:2]] == [False, True]


def test_tiles_are_removed_and_added_and_a_token_stays_single(by_hand):
    app = by_hand
    for cell in (Cell(0, 4), Cell(2, 4)):
        app.click_room(cell)
        app.click(app.play.panel.room_editor.tokens[Token.CUBE])
    assert [room.cell for room in app.play.table.shown.rooms if room.tokens] == [Cell(2, 4)]
    app.click_room(Cell(0, 8))
    app.click("Remove this tile")
    app.menu("Add a missing tile")
    app.click_room(Cell(0, -2))
    assert Cell(0, -2) in app.verdict.game.lab and Cell(0, 8) not in app.verdict.game.lab


def test_a_card_shows_its_targets_and_is_played(by_hand):
    app = by_hand
    app.click(app.play.scoreboard.cards[0])
    app.click(app.play.panel.player_editor.cards.plus)
    app.press("F1")
    app.click(app.play.panel.legal_actions.cards[Card.CAKE])
    assert app.play.table.shown.targets == set(app.verdict.game.new_edge)
    app.choose("Cake: into A5")
    assert app.verdict.cakes[RED] == 1


def test_unknown_rewards_are_asked_for_before_they_are_paid(by_hand):
    app, editor = by_hand, by_hand.play.panel.room_editor
    app.click_room(Cell(0, 8))
    app.click(editor.subjects[BLUE].plus)
    app.click_room(Cell(1, 1))
    app.choose("Move 2 subjects from B5 to B4")
    app.choose("Activate A1")
    assert app.verdict.game.activated is None and "First enter the rewards" in app.text(app.play.panel.legal_actions)
    app.click(editor.rewards[Prize.CAKE].plus)
    app.click(editor.rewards[Prize.CUBE].plus)
    app.choose("Activate A1")
    assert {due.prize for due in app.verdict.game.owed} == {Prize.CAKE, Prize.CUBE}
    assert "Blue chooses where" in app.text(app.play.panel.legal_actions)


def test_a_player_who_was_forgotten_is_added(by_hand):
    app = by_hand
    app.menu("Players…")
    app.dialog(PlayersDialog).playing[Colour.YELLOW].setChecked(True)
    app.click("Use these players")
    assert app.verdict.players == (RED, BLUE, Colour.YELLOW) and app.shown(Cell(1, 1)).subjects[Colour.YELLOW] == 2
    app.click(app.play.toolbar.undo)
    assert app.verdict.players == (RED, BLUE)


def test_after_one_of_several_cards_it_is_still_the_cards_phase(by_hand):
    app = by_hand
    assert not app.play.headline.phases[Phase.CARDS].isChecked()
    app.controller.tell(CountsCorrected(RED, cards=2))
    for lit in (Phase.CARDS, Phase.MOVE):
        app.settle()
        app.click(app.play.panel.legal_actions.cards[Card.CAKE])
        app.choose("Cake: into A5")
        assert [phase for phase, one in app.play.headline.phases.items() if one.isChecked()] == [lit]
