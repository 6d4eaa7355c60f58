"""The cameras that are plugged in, known by what they are and not by their number."""

import hashlib
import platform
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

# Media Foundation, OpenCV's default on Windows, can take 20 seconds to open a camera that DirectShow opens at once.
BACKENDS = {"Linux": "V4L2", "Darwin": "AVFOUNDATION", "Windows": "DSHOW"}
ID_PREFIX = "camera:"


@dataclass(frozen=True, slots=True)
class Camera:
    """`id` stays the same when the camera is replugged; `index` is OpenCV's number for it just now."""

    id: str
    name: str
    index: int
    backend: str

    @property
    def api(self) -> int:
        return int(getattr(cv2, f"CAP_{self.backend}"))


def list_cameras() -> list[Camera]:
    """Asks the system, and opens none of them."""
    cameras = _with_sockets()
    twins = Counter(camera.id for camera, _ in cameras)
    # Two of one model can be told apart only by where they are plugged in.
    seen: Counter[str] = Counter()
    listed = []
    for camera, socket in cameras:
        seen[camera.id] += 1
        if twins[camera.id] > 1:
            camera = replace(camera, id=f"{camera.id}#{socket}", name=f"{camera.name} ({seen[camera.id]})")
        listed.append(camera)
    return listed


def find_camera(camera_id: str) -> Camera | None:
    """The camera as it is connected now."""
    for camera, socket in _with_sockets():
        if camera_id in (camera.id, f"{camera.id}#{socket}"):
            return replace(camera, id=camera_id)
    return None


def match_camera(text: str) -> Camera | None:
    """The camera that a person means by its number, its device file or its name."""
    for camera in list_cameras():
        if text.casefold() in (str(camera.index), f"/dev/video{camera.index}", camera.name.casefold()):
            return camera
    return None


def _with_sockets() -> list[tuple[Camera, str]]:
    import cv2_enumerate_cameras

    backend = BACKENDS.get(platform.system(), "ANY")
    try:
        found = cv2_enumerate_cameras.enumerate_cameras(getattr(cv2, f"CAP_{backend}"))
    except (OSError, RuntimeError):  # one was unplugged during the listing, or the system has no camera service
        return []
    cameras = []
    for info in sorted(found, key=lambda info: info.index):
        name = info.name or f"Camera {info.index}"
        model = f"[{info.vid:04x}-{info.pid:04x}]" if info.vid is not None and info.pid is not None else ""
        cameras.append((Camera(f"{ID_PREFIX}{name}{model}", name, info.index, backend), _socket(info.path or "")))
    return cameras


def _socket(path: str) -> str:
    if path.startswith("/dev/video"):  # its number changes on replugging, but the bus address behind it does not
        device = Path("/sys/class/video4linux", Path(path).name)
        path = str((device / "device").resolve() if (device / "device").exists() else device)
    return hashlib.sha256(path.encode()).hexdigest()[:6]
