"""The window. Importing this package loads no Qt, so the command line works without a display."""


def run(source: str | None) -> int:
    """Open the window on a camera, a stream, a picture, a video, a folder or a record, and return the exit status.

    Raises CakerefError where the system lacks a display or one of Qt's libraries.
    """
    from cakeref.gui.system import libraries

    libraries.check()
    try:
        from cakeref.gui.launch import launch
    except ImportError as error:
        raise libraries.unloadable(error) from error
    return launch(source)
