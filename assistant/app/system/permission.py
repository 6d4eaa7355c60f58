"""macOS lets a program use the camera only if it first asks on the main thread."""

import sys
import threading

import cv2

from assistant.sources import Camera
from assistant.words import tr

_asked = False


def ask_for_camera(camera: Camera) -> None:
    """Bring up the system's question, once. The camera's reader keeps trying, so it connects when the user agrees.

    Opening the camera is what asks. Qt's own QCameraPermission needs an app bundle, which a Python install lacks.
    """
    global _asked
    if sys.platform == "darwin" and not _asked:
        assert threading.current_thread() is threading.main_thread()
        _asked = True
        cv2.VideoCapture(camera.index, cv2.CAP_AVFOUNDATION).release()


def refusal_hint() -> str:
    """Where to allow the camera, on systems that can forbid it."""
    hints = {
        "darwin": tr("If you refused the camera, allow it in System Settings, under Privacy & Security, Camera."),
        "win32": tr("Check that desktop apps may use the camera in Settings, under Privacy & security, Camera."),
    }
    return hints.get(sys.platform, "")
