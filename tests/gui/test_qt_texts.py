"""Qt's own dialogs and menus speak the window's language."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFileDialog,
    QFileSystemModel,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

KIND = 2  # the column of a file's type


@pytest.fixture
def app(launch, watcher):
    return launch()


def texts_of(widget):
    texts = [one.text() for kind in (QLabel, QAbstractButton, QAction) for one in widget.findChildren(kind)]
    for one in widget.findChildren(QWidget):
        texts += [one.toolTip(), one.accessibleName(), one.accessibleDescription()]
    return {text for text in (*texts, widget.windowTitle()) if text}


def left_in_english(app, collect):
    english = collect()
    assert english
    app.window.context.change_settings(language="cs")
    app.settle()
    left = english & collect()
    app.window.context.change_settings(language="en")
    app.settle()
    assert collect() == english
    return left


@pytest.mark.parametrize("mode", ["open", "save", "folder"])
def test_the_file_dialog(app, tmp_path, mode):
    (tmp_path / "games").mkdir()

    def collect():
        dialog = QFileDialog(app.window, directory=str(tmp_path), options=QFileDialog.Option.DontUseNativeDialog)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if mode == "save" else QFileDialog.AcceptMode.AcceptOpen)
        dialog.setFileMode(QFileDialog.FileMode.Directory if mode == "folder" else QFileDialog.FileMode.AnyFile)
        dialog.show()
        model = dialog.findChild(QFileSystemModel)
        app.wait(lambda: model.rowCount(model.index(str(tmp_path))))
        texts = texts_of(dialog) | {dialog.findChild(QComboBox, "fileTypeCombo").currentText()}
        texts |= {model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())}
        texts.add(model.index(str(tmp_path / "games"), KIND).data())
        dialog.reject()
        return texts

    assert not left_in_english(app, collect)


def test_message_boxes_and_the_menus_of_text_fields(app):
    def collect():
        box, line, text = QMessageBox(app.window), QLineEdit(app.window), QPlainTextEdit(app.window)
        box.setStandardButtons(box.StandardButton.Yes | box.StandardButton.No | box.StandardButton.Cancel)
        return texts_of(box) | texts_of(line.createStandardContextMenu()) | texts_of(text.createStandardContextMenu())

    assert not left_in_english(app, collect)
