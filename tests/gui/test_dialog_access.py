"""The dialogs can be used with a screen reader, and with no mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QProgressBar,
    QTextBrowser,
    QWidget,
)

from cakeref.gui.characters.capture import CaptureDialog
from cakeref.gui.characters.dialog import CharactersDialog
from cakeref.gui.characters.long_form import LongFormDialog
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.help.rules_page import RulesPage
from cakeref.gui.setup import ColoursDialog, LensDialog, PiecesDialog, PinsDialog
from cakeref.gui.setup.colours import PointingView
from cakeref.gui.setup.pins import GridView
from cakeref.i18n import ENGLISH
from cakeref.presenters.card_capture import CardCapture
from cakeref.profile import Profile
from cakeref.rules import HouseRules
from cakeref.rules.house import BIRD
from tests.gui.stand_ins import PICTURE

CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QListWidget, QPlainTextEdit, QTextBrowser, GridView, PointingView)
DIALOGS = {
    "house": lambda window: HouseDialog(ENGLISH, window, HouseRules()),
    "characters": lambda window: CharactersDialog(window.context, print),
    "long form": lambda window: LongFormDialog(ENGLISH, window, BIRD),
    "capture": lambda window: CaptureDialog(ENGLISH, lambda: None, CardCapture((), iter("ab")), False, window),
    "colours": lambda window: ColoursDialog(ENGLISH, PICTURE, Profile(), window),
    "lens": lambda window: LensDialog(ENGLISH, lambda: None, window),
    "pieces": lambda window: PiecesDialog(ENGLISH, window.context.controller, Profile(), window),
    "pins": lambda window: PinsDialog(ENGLISH, PICTURE, None, window),
    "rules": lambda window: RulesPage(window.context),
}


def show(app, name):
    dialog = DIALOGS[name](app.window)
    dialog.show()
    if isinstance(dialog, RulesPage):
        dialog.refresh()
    dialog.activateWindow()
    app.wait(dialog.isActiveWindow)
    return dialog


def name_of(widget):
    return widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


@pytest.mark.parametrize("name", DIALOGS)
def test_every_control_has_a_name_and_is_reached_by_tab(by_hand, qtbot, name):
    dialog = show(by_hand, name)
    visible = [one for one in dialog.findChildren(QWidget) if one.isVisible()]
    assert not [one for one in visible if isinstance(one, (*CONTROLS, QProgressBar)) and not name_of(one)]
    controls = {one for one in visible if isinstance(one, CONTROLS) and one.isEnabled()}
    reached = set()
    for _ in range(2 * len(controls)):
        qtbot.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Tab)
        reached.add(dialog.focusWidget())
    assert not [name_of(one) for one in controls - reached]


@pytest.mark.parametrize("name", ["house", "pins"])
def test_enter_on_cancel_cancels(by_hand, qtbot, name):
    dialog = show(by_hand, name)
    cancel = next(one for one in dialog.findChildren(QAbstractButton) if one.text() == "Cancel")
    cancel.setFocus()
    with qtbot.waitSignal(dialog.rejected):
        qtbot.keyClick(cancel, Qt.Key.Key_Return)
