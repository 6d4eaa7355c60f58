"""Lists the connected cameras. They are identified by name and model, because their numbers change."""

import hashlib
import platform
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

# Media Foundation, OpenCV's default on Windows, can take 20 seconds to open a camera that DirectShow opens at once.
BACKENDS = {"Linux": "V4L2", "Darwin": "AVFOUNDATION", "Windows": "DSHOW"}
CAMERA_ID_PREFIX = "camera:"


@dataclass(frozen=True, slots=True)
class Camera:
    """`id` stays the same when the camera is plugged in again. `index` is OpenCV's current number for it."""

    id: str
    name: str
    index: int
    backend: str

    @property
    def opencv_api(self) -> int:
        return int(getattr(cv2, f"CAP_{self.backend}"))


def list_cameras() -> list[Camera]:
    """Lists the cameras without opening any of them."""
    cameras = _cameras_with_ports()
    count_by_id = Counter(camera.id for camera, _ in cameras)
    # Two cameras of one model can be told apart only by where they are plugged in.
    seen: Counter[str] = Counter()
    listed = []
    for camera, port in cameras:
        seen[camera.id] += 1
        if count_by_id[camera.id] > 1:
            camera = replace(camera, id=f"{camera.id}#{port}", name=f"{camera.name} ({seen[camera.id]})")
        listed.append(camera)
    return listed


def find_camera(camera_id: str) -> Camera | None:
    """The camera with its current index, or None if it is not connected."""
    for camera, port in _cameras_with_ports():
        if camera_id in (camera.id, f"{camera.id}#{port}"):
            return replace(camera, id=camera_id)
    return None


def match_camera(text: str) -> Camera | None:
    """The camera that a person means by its number, its device file or its name."""
    for camera in list_cameras():
        if text.casefold() in (str(camera.index), f"/dev/video{camera.index}", camera.name.casefold()):
            return camera
    return None


def _cameras_with_ports() -> list[tuple[Camera, str]]:
    import cv2_enumerate_cameras

    backend = BACKENDS.get(platform.system(), "ANY")
    try:
        found = cv2_enumerate_cameras.enumerate_cameras(getattr(cv2, f"CAP_{backend}"))
    except (OSError, RuntimeError):  # A camera was unplugged meanwhile, or the system has no camera service.
        return []
    cameras = []
    for info in sorted(found, key=lambda info: info.index):
        name = info.name or f"Camera {info.index}"
        model = f"[{info.vid:04x}-{info.pid:04x}]" if info.vid is not None and info.pid is not None else ""
        cameras.append(
            (Camera(f"{CAMERA_ID_PREFIX}{name}{model}", name, info.index, backend), _port_code(info.path or ""))
        )
    return cameras


def _port_code(path: str) -> str:
    """A short code for the port that a camera is plugged into."""
    if path.startswith("/dev/video"):  # This number changes when it is plugged in again, but the bus address does not.
        device = Path("/sys/class/video4linux", Path(path).name)
        path = str((device / "device").resolve() if (device / "device").exists() else device)
    return hashlib.sha256(path.encode()).hexdigest()[:6]
