"""`cakeref [SOURCE]`. Nothing else on the command line loads Qt."""

import difflib
import os
from collections.abc import Sequence
from pathlib import Path

from typer import BadParameter

from cakeref.i18n import Translator
from cakeref.sources import open_source


def open_window(tr: Translator, source: str | None, commands: Sequence[str]) -> int:
    if source is not None and "://" not in source and not os.path.lexists(source):
        _check_camera(tr, source, commands)
    from cakeref.gui import run

    return run(tr, source)


def _check_camera(tr: Translator, name: str, commands: Sequence[str]) -> None:
    """What is neither a file nor a camera is better refused here than in an empty window."""
    from cakeref.sources.devices import CAMERA_ID_PREFIX, match_camera

    if name.startswith(CAMERA_ID_PREFIX) or match_camera(name):
        return
    if not Path(name).suffix and (meant := difflib.get_close_matches(name, commands, 1)):
        raise BadParameter(tr("No such command or file. Did you mean {command}?", command=meant[0]), param_hint=name)
    open_source(name).close()
