"""However a dialog of the house rules or the characters is closed, it asks before it loses anything."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from cakeref.gui.characters.long_form import LongFormDialog
from cakeref.rules import HouseRules
from cakeref.session.usual_house import load_usual_house, save_usual_house
from tests.gui.test_characters import open_characters
from tests.gui.test_house_undo import open_house

CLOSING = {
    "escape": lambda app, dialog: app.qtbot.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Escape),
    "close box": lambda app, dialog: dialog.close(),
    "cancel": lambda app, dialog: app.click("Cancel", dialog),
}


@pytest.fixture
def app(launch, watcher):
    save_usual_house(HouseRules())
    return launch()


def type_in(app, field, text):
    field.setFocus()
    field.selectAll()
    app.qtbot.keyClick(field, Qt.Key.Key_Delete)
    app.qtbot.keyClicks(field, text)


def an_option(app):
    dialog = open_house(app)
    dialog.options["move_some"].toggle()
    return dialog


def a_name(text):
    def change(app):
        dialog = open_characters(app)
        type_in(app, dialog.form.name, text)
        return dialog

    return change


def a_text(app):
    dialog = open_characters(app)
    type_in(app, dialog.form.text, "Tweet")
    return dialog


def a_new_character(app):
    dialog = open_characters(app)
    app.click("Add one with no picture", dialog)
    return dialog


def switching_characters_on(app):
    dialog = open_characters(app)
    dialog.in_use.toggle()
    return dialog


def the_long_form(app):
    app.click("Something else…", open_characters(app))
    dialog = app.dialog(LongFormDialog)
    dialog.fields["turret_harmless"].widget.toggle()
    return dialog


CHANGES = {
    "option": an_option,
    "name": a_name("Greg"),
    "name that is taken": a_name("Atlas & P-body"),
    "text": a_text,
    "new character": a_new_character,
    "switch": switching_characters_on,
    "long form": the_long_form,
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_closing_asks(app, change):
    dialog = change(app)
    for close in CLOSING.values():
        close(app, dialog)
        (box,) = (box for box in dialog.findChildren(QMessageBox) if box.isVisible())
        app.click("Go back", box)
        assert dialog.isVisible()
    assert load_usual_house() == HouseRules()


@pytest.mark.parametrize(("answer", "name"), [("Keep them", "Greg"), ("Discard them", "Bird")])
def test_the_answer_decides_about_a_name_that_was_being_typed(app, answer, name):
    CLOSING["escape"](app, a_name("Greg")(app))
    app.click(answer)
    assert load_usual_house().characters[0].name == name


@pytest.mark.parametrize("opening", [open_house, open_characters])
def test_with_no_change_it_closes_at_once(app, opening):
    dialog = opening(app)
    CLOSING["escape"](app, dialog)
    assert not dialog.isVisible()
