"""A profile holds a camera's lens, and the look of its owner's pieces and cards. This module loads and saves them."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cakeref.deck import Deck
from cakeref.errors import CakerefError
from cakeref.message import Message, newer_format
from cakeref.storage import data_folder, decode_text, read_limited, write_atomically, writing
from cakeref.taught_pieces import TaughtPieces
from cakeref_calibration.lens import Lens
from cakeref_calibration.palette import Palette

if TYPE_CHECKING:
    from cakeref.vision import Reader

FORMAT = 2
MAX_MEGABYTES = 32


@dataclass(frozen=True, slots=True)
class Profile:
    """`camera` is the source's identity. It is empty in the profile that is used for pictures and videos."""

    camera: str = ""
    palette: Palette = Palette()
    lens: Lens | None = None
    deck: Deck = ()
    pieces: TaughtPieces | None = None

    def reader(self) -> "Reader":
        from cakeref import vision  # here, because measuring a lens needs none of it

        return vision.Reader(self.palette, self.lens, self.pieces)


class _ProfileVersion(msgspec.Struct):
    cakeref_profile: int


def load_profile(path: str | Path) -> Profile:
    text = _read(Path(path))
    try:
        profile = msgspec.json.decode(text, type=Profile)
    except msgspec.DecodeError as error:
        raise CakerefError(Message("{file}: the profile is damaged ({cause}).", file=path, cause=error)) from None
    if profile.pieces is None:
        return profile
    from cakeref.vision.teaching.pieces import refitted

    return replace(profile, pieces=refitted(profile.pieces))


def save_profile(profile: Profile, path: str | Path, make_folder: bool = False) -> None:
    """Replaces an earlier profile, but never one in a newer format or a file of another kind."""
    path = Path(path)
    fields = {"cakeref_profile": FORMAT} | msgspec.to_builtins(profile, enc_hook=float)
    with writing(path):
        if path.is_file() and path.stat().st_size:
            _refuse_unless_replaceable(path)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(fields)) + b"\n", make_folder)


def _refuse_unless_replaceable(path: Path) -> None:
    try:
        _read(path)
    except CakerefError as error:
        reason = error.args[0]
        raise CakerefError(Message("{reason} It was left as it is.", reason=reason)) from None


def _read(path: Path) -> str:
    """The text of a file that is a profile of a known format."""
    data = read_limited(path, MAX_MEGABYTES)
    try:
        text = decode_text(data)
        version = msgspec.json.decode(text, type=_ProfileVersion).cakeref_profile
    except (UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        if b"cakeref_profile" in data:
            raise CakerefError(Message("{file}: the profile is damaged ({cause}).", file=path, cause=error)) from None
        raise CakerefError(Message("{file}: not a cakeref profile.", file=path)) from None
    if version > FORMAT:
        raise CakerefError(newer_format(path, version))
    return text


class ProfileStore:
    """One profile for each camera, in the user's data folder."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder() / "profiles"

    def path(self, camera: str) -> Path:
        label = re.sub(r"[^a-z0-9]+", "-", camera.lower()).strip("-")[:40] or "files"
        return self.folder / f"{label}-{hashlib.sha256(camera.encode()).hexdigest()[:8]}.json"

    def load(self, camera: str) -> Profile:
        """The camera's profile, or an empty one if nothing has been taught with it."""
        path = self.path(camera)
        if not path.exists():
            return Profile(camera)
        return replace(load_profile(path), camera=camera)

    def save(self, profile: Profile) -> None:
        save_profile(profile, self.path(profile.camera), make_folder=True)
