"""`cakeref cameras`."""

from cakeref.cli.console import show, show_json
from cakeref.i18n import Translator
from cakeref.sources import list_cameras


def print_cameras(tr: Translator, as_json: bool) -> None:
    cameras = list_cameras()
    if as_json:
        show_json(
            [{"id": each.id, "name": each.name, "index": each.index, "backend": each.backend} for each in cameras]
        )
        return
    for camera in cameras:
        show(f"{camera.index:>2}  {camera.name}  ({camera.id})")
    if not cameras:
        show(tr("No camera is connected."))
