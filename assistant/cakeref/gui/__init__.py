"""The window. Importing this package loads no Qt, so the command line works without a display.

`window.py` builds the parts and connects them. No part knows the window: they share a `WindowContext`.
"""

from cakeref.i18n import Translator


def run(tr: Translator, source: str | None) -> int:
    """Opens the window on a camera, a stream, a picture, a video, a folder or a record, and returns the exit status.

    Raises CakerefError where the system lacks a display or one of Qt's libraries.
    """
    from cakeref.gui.system import libraries

    libraries.check()
    try:
        from cakeref.gui.launch import launch
    except ImportError as error:
        raise libraries.unloadable(error) from error
    return launch(tr, source)
