"""Use the real window as a player would."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPushButton

from cakeref.gui.widgets import literal

PATIENCE_MS = 300_000  # never reached by a passing test, however busy the machine


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def controller(self):
        return self.window.context.game.controller

    @property
    def play(self):
        return self.window.screens.play

    @property
    def verdict(self):
        return self.controller.snapshot.verdict

    @property
    def screen(self):
        return self.window.screens.currentWidget()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Until the referee's thread has done all that it was asked, and the window has heard of it."""
        if self.controller:
            self.controller.loop.call(lambda session: None).result(PATIENCE_MS / 1000)
        QApplication.processEvents()

    def click(self, target, within=None):
        """A widget, or the visible button with this text."""
        if isinstance(target, str):
            QApplication.processEvents()
            buttons = (within or self.window).findChildren(QPushButton)
            target = [one for one in buttons if one.isVisible() and one.text() == literal(target)][-1]
        assert target.isVisible() and target.isEnabled()
        self.qtbot.mouseClick(target, Qt.MouseButton.LeftButton)
        self.settle()

    def click_room(self, cell):
        self.qtbot.mouseClick(self.play.table, Qt.MouseButton.LeftButton, pos=self.play.table.centre(cell).toPoint())
        self.settle()

    def drag(self, source, target, colour=None, kind="subject", modifier=Qt.KeyboardModifier.NoModifier):
        """A piece or, with no colour, the tile. Returns the rooms that were lit on the way."""
        table, left = self.play.table, Qt.MouseButton.LeftButton
        pieces = (
            at for at, cell, piece in table.pieces() if (cell, piece.kind, piece.colour) == (source, kind, colour)
        )
        start, end = (next(pieces) if colour else table.centre(source)).toPoint(), table.centre(target).toPoint()
        self.qtbot.mousePress(table, left, modifier, start)
        for at in (start + QPoint(30, 0), end):
            QApplication.sendEvent(
                table, QMouseEvent(QEvent.Type.MouseMove, at, table.mapToGlobal(at), Qt.NoButton, left, modifier)
            )
        table.repaint()
        lit = set(table.shown.targets)
        self.qtbot.mouseRelease(table, left, modifier, end)
        self.settle()
        return lit

    def named(self, name):
        """The button that a screen reader calls so."""
        QApplication.processEvents()
        return [one for one in self.window.findChildren(QPushButton) if one.accessibleName() == name][-1]

    def choose(self, text, choices=None):
        """An item of a list. Unless another is given, that is the list of actions in a game kept by hand."""
        choices = self.play.panel.legal_actions.choices if choices is None else choices
        (item,) = choices.findItems(text, Qt.MatchFlag.MatchExactly)
        choices.scrollToItem(item)
        self.qtbot.mouseClick(choices.viewport(), Qt.MouseButton.LeftButton, pos=choices.visualItemRect(item).center())
        self.settle()

    def menu(self, text):
        action = [one for one in self.window.findChildren(QAction) if one.text() == text][-1]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def press(self, keys):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window, keys)
        self.settle()

    def type(self, *keys):
        """Sends each key to whatever has the focus."""
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        for key in keys:
            self.qtbot.keySequence(QApplication.focusWidget(), key)
            self.settle()

    def open(self, path):
        before = self.controller
        self.window.start_controller.open_file(path)
        self.wait(lambda: self.controller is not before)
        self.settle()

    def dialog(self, kind=QDialog):
        self.wait(lambda: any(one.isVisible() for one in self.window.findChildren(kind)))
        return next(one for one in self.window.findChildren(kind) if one.isVisible())

    def text(self, within=None):
        """All that the visible labels say."""
        QApplication.processEvents()
        return "\n".join(one.text() for one in (within or self.window).findChildren(QLabel) if one.isVisible())

    @property
    def headline(self):
        return self.play.headline.shown

    @property
    def offers(self):
        return [one.text() for one in self.play.headline.offers if one.isVisible()]

    @property
    def places(self):
        return [cell for cell, _ in self.play.table.shown.places]

    def correct_turn(self, title, item):
        """An item of the menu beside a turn in the list of turns."""
        self.named(f"Correct {title}").click()
        self.menu(item)
        if popup := QApplication.activePopupWidget():
            popup.close()

    def shown(self, cell):
        return next(room for room in self.play.table.shown.rooms if room.cell == cell)
