"""What the dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from cakeref.error_messages import explain
from cakeref.errors import CakerefError
from cakeref.gui.widgets import Item, ask_to_discard, button, column, label, row
from cakeref.i18n import Translator


class FormDialog(QDialog):
    """A title, a body, and two buttons. It stays open, with the reason, while `collect` refuses what was entered."""

    def __init__(self, tr: Translator, parent: QWidget, title: str, accept: str) -> None:
        super().__init__(parent)
        self._tr = tr
        self.setWindowTitle(title)
        self.problem = label(role="danger", wrap=True)
        self.problem.hide()
        self.ok = button(accept, self.accept, "primary")
        self.ok.setDefault(True)

    def lay_out(self, *body: Item, extras: tuple[Item, ...] = ()) -> None:
        ending = row(*extras, None, button(self._tr("Cancel"), self.reject), self.ok)
        self.setLayout(column(label(self.windowTitle(), "title"), *body, self.problem, ending, spacing=12, margin=20))
        let_enter_press_buttons(self)

    def collect(self) -> None:
        """Gather the answer, or raise CakerefError."""

    def has_changes(self) -> bool:
        """Whether closing would lose work, and so needs asking about."""
        return False

    def attempt(self, step: Callable[[], object]) -> bool:
        try:
            step()
        except CakerefError as error:
            self.problem.setText(self._tr.say(explain(error)))
            self.problem.show()
            return False
        self.problem.hide()
        return True

    def accept(self) -> None:
        if self.attempt(self.collect):
            super().accept()

    def reject(self) -> None:
        if self.has_changes():
            ask_to_discard(self._tr, self)
        else:
            super().reject()


def let_enter_press_buttons(dialog: QDialog) -> None:
    """Otherwise Enter presses the main button even while Cancel has the focus."""
    for one in dialog.findChildren(QPushButton):
        one.setAutoDefault(True)


def present(dialog: QDialog, then: Callable[[], object]) -> None:
    """Open without blocking, so that the game goes on behind it."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(then)
    dialog.open()
