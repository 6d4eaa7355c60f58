"""What the menus do to the game in hand: save it in other forms, change its rules, and fit the camera."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QBuffer, QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from cakeref.gui import glyphs
from cakeref.gui.dialogs.form import present
from cakeref.gui.dialogs.house import HouseDialog
from cakeref.gui.dialogs.players import PlayersDialog
from cakeref.gui.game_controller import GameController
from cakeref.gui.jobs import Progress, run_job
from cakeref.gui.open_game import remember_house
from cakeref.gui.setup import ColoursDialog, LensDialog, PinsDialog
from cakeref.gui.system.menu_entry import add_to_menu
from cakeref.gui.widgets import ask
from cakeref.i18n import tr, trn
from cakeref.profile import Profile
from cakeref.record import SUFFIX
from cakeref.referee import HouseChanged, PlayersGiven
from cakeref.rules import HouseRules
from cakeref.session import Session
from cakeref_calibration.palette import Palette

if TYPE_CHECKING:
    from cakeref.gui.window import MainWindow

T = TypeVar("T")
ICON_SIDE = 256


class MenuActions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window

    @property
    def _table(self) -> GameController:
        assert self._window.table
        return self._window.table

    # Saving

    def save_report(self) -> None:
        if path := self._ask_for_path(tr("Save a report"), ".html"):
            self._work(
                tr("Writing the report"),
                lambda s, progress: s.write_report(path, progress),
                lambda _: self._saved(path),
            )

    def save_record(self) -> None:
        def save(session: Session, progress: Progress) -> None:
            assert path
            session.save_as(path, overwrite=True)  # the file dialog has asked
            table.runner.change(lambda _: None)

        def done(_: None) -> None:
            assert path
            self._window.start_controller.note_record(path)
            self._saved(path, show=False)

        table = self._table
        if (path := self._ask_for_path(tr("Save the record"), SUFFIX)) and path != table.snapshot.path:
            self._work(tr("Saving the record"), save, done)

    def export(self) -> None:
        def done(count: int) -> None:
            text = trn(
                "{n} labelled picture is in {folder}.", "{n} labelled pictures are in {folder}.", count, folder=folder
            )
            self._window.banner.say(text, {tr("Open"): lambda: _show(Path(folder))})

        if folder := QFileDialog.getExistingDirectory(self._window, tr("Export labelled pictures")):
            self._work(tr("Export labelled pictures"), lambda session, progress: session.export(folder, progress), done)

    def _ask_for_path(self, title: str, suffix: str) -> Path | None:
        offered = Path.home() / f"cakeref {self._table.snapshot.started.astimezone():%Y-%m-%d %H.%M}{suffix}"
        chosen = QFileDialog.getSaveFileName(self._window, title, str(offered), f"*{suffix}")[0]
        if not chosen:
            return None
        # Not every system's dialog adds the suffix, and then it has not asked about overwriting that name.
        completed = Path(chosen + suffix)
        return Path(chosen) if Path(chosen).suffix or completed.exists() else completed

    def _work(self, title: str, work: Callable[[Session, Progress], T], done: Callable[[T], object]) -> None:
        runner = self._table.runner
        run_job(self._window, title, lambda progress: runner.call(lambda s: work(s, progress)).result(), done)

    def _saved(self, path: Path, show: bool = True) -> None:
        self._window.banner.say(tr("Saved as {path}.", path=path), {tr("Open"): lambda: _show(path)} if show else None)

    def add_to_menu(self) -> None:
        buffer = QBuffer()
        glyphs.pixmap(glyphs.logo, ICON_SIDE).save(buffer, "PNG")
        icon, added = bytes(buffer.data().data()), tr("cakeref is now in your menu of applications.")
        run_job(
            self._window,
            tr("Add to the system's menu"),
            lambda _: add_to_menu(icon),
            lambda _: self._window.banner.say(added),
        )

    # The game

    def edit_house(self) -> None:
        """The demo and the sample have the default rules, which must not replace the user's own."""
        table = self._window.table
        house = table.snapshot.house if table and table.judging and not table.bundled else self._window.house
        dialog = HouseDialog(self._window, house)
        present(dialog, lambda: self.use_house(dialog.house))

    def use_house(self, house: HouseRules) -> None:
        """For this game and the next. A change to an old record is for that record alone."""
        window, table = self._window, self._window.table
        if table and house != table.snapshot.house:
            table.tell(HouseChanged(house))
        if table is None or table.source or table.snapshot.by_hand:
            window.house = house
            window.attempt(lambda: remember_house(house))
            if house.use_characters:
                window.change_settings(characters_asked=True)

    def edit_players(self) -> None:
        table = self._table
        before = table.snapshot.verdict.players
        dialog = PlayersDialog(self._window, before, table.snapshot.names, tr("Use these players"))

        def use() -> None:
            table.rename(dialog.names)
            if dialog.players != before:
                table.tell(PlayersGiven(dialog.players))

        present(dialog, use)

    # The camera

    def fit_grid(self) -> None:
        table = self._table
        if table.image is not None:
            dialog = PinsDialog(table.image, table.watch.sight, self._window)

            def use() -> None:
                pins = dialog.pins
                table.runner.look_again(lambda session: session.watcher.pin(pins))

            present(dialog, use)

    def teach_colours(self) -> None:
        table = self._table

        def offer(profile: Profile) -> None:
            if table.image is not None and table is self._window.table:
                dialog = ColoursDialog(table.image, profile, self._window)
                present(dialog, lambda: self._change_profile(palette=dialog.taught))

        self._work(tr("Teach your colours"), lambda session, _: session.profile, offer)

    def calibrate_lens(self) -> None:
        table = self._table
        dialog = LensDialog(lambda: table.image, self._window)
        present(dialog, lambda: self._change_profile(lens=dialog.lens))

    def forget_calibration(self) -> None:
        def forget() -> None:
            self._change_profile(palette=Palette(), lens=None)

        question = tr("Forget the colours and the lens that were learnt for this camera?")
        ask(self._window, "cakeref", question, {tr("Forget them"): forget, tr("Cancel"): None})

    def _change_profile(self, **changes: Any) -> None:
        self._table.runner.look_again(lambda session: session.set_profile(replace(session.profile, **changes)))


def _show(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
