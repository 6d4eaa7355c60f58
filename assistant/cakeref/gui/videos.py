"""Tells the open game whether to film, looks for its video, and offers to find one that has moved."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from cakeref.gui.context import WindowContext
from cakeref.gui.game_controller import GameController
from cakeref.gui.settings import remembered
from cakeref.message import Message
from cakeref.record import games_folder
from cakeref.record.header import Video
from cakeref.session.filming import film_stopped

FOLDERS_REMEMBERED = 100


class Videos(QObject):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._context = context
        self._searched_for: Sequence[Video] = ()
        self._chosen: Path | None = None
        self._film_error: str | None = None
        context.game.opened.connect(self._game_opened)
        context.game.changed.connect(self._game_changed)
        context.settings_changed.connect(self._settings_changed)

    def ask_for_video(self) -> None:
        tr, controller = self._context.translator, self._context.controller
        if name := QFileDialog.getOpenFileName(self._context.dialog_parent, tr("Find the game's video"))[0]:
            self._chosen = Path(name)
            controller.replay.video.search(controller.snapshot.videos, [self._chosen])

    def _game_opened(self, controller: GameController) -> None:
        self._searched_for, self._chosen, self._film_error = (), None, None
        controller.replay.video.searched.connect(self._searched)
        self._settings_changed({"film": self._context.settings.film})
        if controller.source and controller.source.kind == "video" and not controller.bundled:
            self._remember(self._source_place(controller)[0])

    def _settings_changed(self, changes: Mapping[str, object]) -> None:
        controller, wanted = self._context.game.controller, bool(changes.get("film"))
        if "film" in changes and controller and controller.source_status.live:
            controller.loop.call(lambda session: session.filming.switch(wanted))

    def _game_changed(self) -> None:
        """Nothing is looked for until somebody looks at the past."""
        if (controller := self._context.game.controller) is None:
            return
        snapshot, error = controller.snapshot, controller.source_status.film_error
        if error and error != self._film_error:
            self._context.banner.warn(film_stopped(error))
        self._film_error = error
        if controller.view_state.past and snapshot.videos and snapshot.videos != self._searched_for:
            self._searched_for = snapshot.videos
            beside = [snapshot.path.parent] if snapshot.path else []
            known = map(Path, self._context.settings.video_folders)
            places = dict.fromkeys((*self._source_place(controller), *beside, games_folder(), *known))
            controller.replay.video.search(snapshot.videos, [*places])

    def _searched(self, places: Sequence[Path], found: Sequence[Path]) -> None:
        banner, controller = self._context.banner, self._context.game.controller
        if controller is None or not controller.snapshot.videos:
            return
        banner.withdraw("video")
        offers, chosen = {Message("Find it…"): self.ask_for_video}, places == [self._chosen]
        if found and chosen:
            self._remember(found[0].parent)
        elif chosen:
            text = Message("{file} does not show this game, or it has been cut or edited.", file=places[0].name)
            banner.say(text, offers, warning=True, topic="video")
        elif not found:
            name = controller.snapshot.videos[0].name
            text = Message("The video {file} was not found, so the replay shows still pictures.", file=name)
            banner.say(text, offers, topic="video")

    @staticmethod
    def _source_place(controller: GameController) -> list[Path]:
        if controller.source is None or controller.source.live:
            return []
        path = Path(controller.source.name).absolute()
        return [path if path.is_dir() else path.parent]

    def _remember(self, folder: Path) -> None:
        folders = remembered(self._context.settings.video_folders, folder, FOLDERS_REMEMBERED)
        self._context.change_settings(video_folders=folders)
