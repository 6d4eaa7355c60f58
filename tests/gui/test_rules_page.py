from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from cakeref.gui.help.rules_page import RulesPage, show_rules
from cakeref.i18n import ENGLISH
from cakeref.i18n.names import card_help
from cakeref.presenters.rules_text import rules_text
from cakeref.referee import HouseChanged
from cakeref.rules import Card, Character, HouseRules
from cakeref.session.usual_house import options_of


def lines(house):
    sections = rules_text(ENGLISH, house).sections
    return {line for section in sections for topic in section.topics for line in topic.lines}


def open_page(app):
    show_rules(app.window.context)
    return app.dialog(RulesPage)


@pytest.mark.parametrize("option", options_of(HouseRules()))
def test_every_house_option_changes_a_line_that_is_marked(option):
    usual = HouseRules()
    changed = lines(replace(usual, **{option: not getattr(usual, option)})) - lines(usual)
    assert changed
    assert all(line.unconfirmed for line in changed) == (option not in ("right_to_left", "use_characters"))


def test_the_page_follows_the_open_game_and_the_language(by_hand):
    page = open_page(by_hand)
    assert not page.isModal() and open_page(by_hand) is page
    assert all(card_help(ENGLISH, card) in page.text.toPlainText() for card in Card)
    house = HouseRules(move_compulsory=False, use_characters=True, characters=(Character("<b>Greg", text="a<br>b"),))
    by_hand.controller.tell(HouseChanged(house))
    by_hand.settle()
    assert all(text in page.text.toPlainText() for text in ("You may skip the move.", "<b>Greg", "a<br>b"))
    by_hand.window.context.change_settings(language="cs", theme="dark")
    assert "Střílna" in page.text.toPlainText()


def test_the_page_is_read_by_keyboard(by_hand, qtbot):
    page = open_page(by_hand)
    bar = page.text.verticalScrollBar()
    qtbot.keyClick(page.focusWidget(), Qt.Key.Key_PageDown)
    one_page = bar.value()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_End):
        qtbot.keyClick(page.contents, key)
    assert bar.value() > one_page > 0
    qtbot.keyClick(page, Qt.Key.Key_Escape)
    assert not page.isVisible()
