"""Saves the open game as a report, a record, labelled pictures, one moment or a report of a mistake."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from cakeref.gui.context import WindowContext
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.mistake import MistakeDialog
from cakeref.gui.dialogs.share_moment import ShareMomentDialog
from cakeref.gui.jobs import Progress
from cakeref.gui.settings import remembered
from cakeref.gui.widgets import ask
from cakeref.message import Message
from cakeref.outputs import claim
from cakeref.presenters.mistake_report import mistake_report
from cakeref.presenters.moments import moment
from cakeref.record.library import in_library
from cakeref.record.mistake import AboutMistake
from cakeref.referee import Turn
from cakeref.session import Session, StoredPicture
from cakeref.storage import RECORD_SUFFIX
from cakeref.vision import ObservedFrame

MOST_REMEMBERED = 2000  # records from elsewhere, which keeps the settings well within their size limit


def ask_for_path(parent: QWidget, title: str, name: str, suffix: str) -> Path | None:
    chosen = QFileDialog.getSaveFileName(parent, title, str(Path.home() / f"{name}{suffix}"), f"*{suffix}")[0]
    if not chosen:
        return None
    # Not every system's dialog adds the suffix, and then it has not asked about overwriting that name.
    completed = Path(chosen + suffix)
    return Path(chosen) if Path(chosen).suffix or completed.exists() else completed


class SaveActions:
    def __init__(self, context: WindowContext) -> None:
        self._context = context

    def save_report(self) -> None:
        from cakeref.report.page import write_report  # Jinja2 is slow to load

        tr = self._context.translator
        path = self._ask_for_path(tr("Save a report"), ".html")
        if path is None:
            return

        def save(session: Session, progress: Progress) -> None:
            claim(path, self._context.files_in_use())
            write_report(tr, session, path, progress, own_process=True)

        def done(_: None) -> None:
            self._offer_to_open(Message("Saved as {path}.", path=path), path)

        self._context.run_on_session(tr("Writing the report"), save, done)

    def save_record(self) -> None:
        tr, controller = self._context.translator, self._context.controller
        path = self._ask_for_path(tr("Save the record"), RECORD_SUFFIX)
        if path is None or path == controller.snapshot.path:
            return

        def save(session: Session, progress: Progress) -> None:
            claim(path, self._context.files_in_use(), as_record=True)
            session.save_as(path, overwrite=True)  # the file dialog has asked
            controller.loop.report()  # for a snapshot with the new path

        def done(_: None) -> None:
            self.list_among_recent(path)
            self._context.banner.say(Message("Saved as {path}.", path=path))

        self._context.run_on_session(tr("Saving the record"), save, done)

    def export(self) -> None:
        tr = self._context.translator
        title = tr("Export labelled pictures")

        def done(count: int) -> None:
            text = tr.plural(
                "{n} labelled picture is in {folder}.", "{n} labelled pictures are in {folder}.", count, folder=folder
            )
            self._offer_to_open(text, Path(folder))

        if folder := QFileDialog.getExistingDirectory(self._context.dialog_parent, title):
            self._context.run_on_session(title, lambda session, progress: session.export(folder, progress), done)

    def share_moment(self, picture: ObservedFrame | None, warning: str) -> None:
        """`picture` is the one that the table view shows, and `warning` what that says about it."""
        context, tr = self._context, self._context.translator
        shown = moment(context.controller.view_state, picture.observation if picture else None)
        ask_where = partial(self._ask_for_path, tr("Save the picture"), ".png")
        dialog = ShareMomentDialog(tr, context.dialog_parent, shown, picture, warning, ask_where)

        def done() -> None:
            if dialog.saved:
                self._offer_to_open(Message("Saved as {path}.", path=dialog.saved), dialog.saved)
            else:
                context.banner.say(Message("The picture is copied. You can paste it into a message."))

        present(dialog, done)

    def report_mistake(self, turn: Turn | None) -> None:
        context, tr = self._context, self._context.translator
        report = mistake_report(context.controller.view_state, turn)

        def fetch(session: Session, progress: Progress) -> dict[int, StoredPicture]:
            return {reading: picture for reading in report.readings if (picture := session.picture(reading))}

        def show(pictures: dict[int, StoredPicture]) -> None:
            dialog = MistakeDialog(tr, context.dialog_parent, report, pictures)
            present(dialog, lambda: self._save_mistake(dialog.about, dialog.readings))

        context.run_on_session(report.title, fetch, show)

    def _save_mistake(self, about: AboutMistake, readings: list[int]) -> None:
        title = self._context.translator("Report a mistake")
        path = self._ask_for_path(title, ".zip")
        if path is None:
            return

        def save(session: Session, progress: Progress) -> None:
            claim(path, self._context.files_in_use())
            session.write_mistake(path, about, readings)

        said = Message("Saved as {path}. Nothing was sent.", path=path)
        self._context.run_on_session(title, save, lambda _: self._context.banner.say(said))

    def list_among_recent(self, record: Path) -> None:
        """The history finds the data folder's games by itself, but must be told of those elsewhere."""
        if not in_library(record):
            self._context.change_settings(opened=remembered(self._context.settings.opened, record, MOST_REMEMBERED))

    def leave_game(self, then: Callable[[], object]) -> None:
        """Does something that closes the open game, but asks first if its record could not be written."""
        tr, reason = self._context.translator, self._context.game.why_unsaved
        if not reason:
            then()
            return
        question = f"{tr('Some of this game is not saved.')} {tr.say(reason)}"
        answers = {tr("Save the record as…"): self.save_record, tr("Leave it unsaved"): then, tr("Cancel"): None}
        ask(self._context.dialog_parent, "cakeref", question, answers)

    def _ask_for_path(self, title: str, suffix: str) -> Path | None:
        started = self._context.controller.snapshot.started.astimezone()
        return ask_for_path(self._context.dialog_parent, title, f"cakeref {started:%Y-%m-%d %H.%M}", suffix)

    def _offer_to_open(self, text: str, path: Path) -> None:
        self._context.banner.say(text, {Message("Open"): lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))})
