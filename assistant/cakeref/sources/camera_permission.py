"""The operating system's permission to use a camera, and what to tell the user when it is refused."""

import importlib
import os
import platform
from pathlib import Path
from typing import Any

from cakeref.message import Message
from cakeref.sources.devices import Camera

_NOT_ASKED, _GRANTED = 0, 3  # These are values of macOS's AVAuthorizationStatus.


def request() -> None:
    """Makes macOS ask the user, unless they have answered before. Call it on the main thread. It does not wait."""
    if platform.system() != "Darwin":
        return
    # OpenCV would ask again from the reading thread, where macOS refuses.
    os.environ.setdefault("OPENCV_AVFOUNDATION_SKIP_AUTH", "1")
    if _mac_status() == _NOT_ASKED:
        foundation = _av_foundation()
        foundation.AVCaptureDevice.requestAccessForMediaType_completionHandler_(
            foundation.AVMediaTypeVideo, lambda granted: None
        )


def is_pending() -> bool:
    return platform.system() == "Darwin" and _mac_status() == _NOT_ASKED


def refusal_message(camera: Camera) -> Message | None:
    """Why the system will not let this camera be opened, where that can be known beforehand."""
    if platform.system() == "Darwin" and _mac_status() != _GRANTED:
        return Message(
            "{name}: macOS does not allow the camera. Allow it for Terminal or cakeref in System Settings, "
            "Privacy & Security, Camera.",
            name=camera.name,
        )
    device = Path(f"/dev/video{camera.index}")
    if platform.system() == "Linux" and device.exists() and not os.access(device, os.R_OK | os.W_OK):
        return Message(
            "{name}: you may not use the camera. Add your user to the group 'video', then log in again.",
            name=camera.name,
        )
    return None


def cannot_open_message(camera: Camera) -> Message:
    if platform.system() == "Windows":
        return Message(
            "{name}: the camera would not open. Close other programs that use it, and allow desktop apps to use it "
            "in Settings, Privacy & security, Camera.",
            name=camera.name,
        )
    return Message("{name}: the camera would not open. Close other programs that use it.", name=camera.name)


def _av_foundation() -> Any:
    return importlib.import_module("AVFoundation")  # cv2-enumerate-cameras installs it on macOS.


def _mac_status() -> int:
    foundation = _av_foundation()
    return int(foundation.AVCaptureDevice.authorizationStatusForMediaType_(foundation.AVMediaTypeVideo))
