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


def trust_camera(tr: Translator, url: str, as_json: bool) -> None:
    from cakeref.sources.stream import trust_address  # FFmpeg is slow to load, and the list does not need it.

    certificate = trust_address(url.strip())
    if as_json:
        show_json({"camera": certificate.camera, "fingerprint": certificate.fingerprint})
    else:
        text = tr(
            "cakeref now trusts {camera} with the certificate {fingerprint}.",
            camera=certificate.camera,
            fingerprint=certificate.fingerprint,
        )
        show(text)
