"""`cakeref calibrate`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cakeref import outputs
from cakeref.cli.console import show, show_json, tell
from cakeref.errors import CakerefError, NoLabError
from cakeref.i18n import Translator
from cakeref.message import Message
from cakeref.printable_board import save_board
from cakeref.profile import Profile, ProfileStore, load_profile, save_profile
from cakeref.rules import Colour
from cakeref.sources import SourceError, load_picture
from cakeref.sources.devices import match_camera
from cakeref_calibration.board import Board, calibrate_lens, find_board


def measure_lens(
    tr: Translator, pictures: Sequence[str], board: Board, as_json: bool, out: str | None, camera: str | None
) -> bool:
    """False if a picture could not be read. The lens is still measured from the others."""
    profile = earlier_profile(out, pictures) if out else None
    device = match_camera(camera) if camera else None
    if camera and not device:
        raise SourceError(Message("{name}: no such camera is connected.", name=camera))
    views, all_read = [], True
    for picture in pictures:
        try:
            view = find_board(load_picture(picture), board)
        except SourceError as error:
            tell(tr.say(error))
            all_read = False
            continue
        if view:
            views.append(view)
        else:
            tell(tr("{file}: no {board} chessboard in this picture.", file=picture, board=board))
    lens = calibrate_lens(views, board)
    if as_json:
        show_json({name: getattr(lens, name) for name in ("fx", "fy", "cx", "cy", "distortion", "rms", "size")})
    else:
        show(tr("Focal length: {fx:.1f} and {fy:.1f} pixels", fx=lens.fx, fy=lens.fy))
        show(tr("Centre: {cx:.1f}, {cy:.1f}", cx=lens.cx, cy=lens.cy))
        show(tr("Distortion: {numbers}", numbers=", ".join(f"{number:.4f}" for number in lens.distortion)))
        show(tr("Error: {rms:.2f} pixels; views: {views}", rms=lens.rms, views=len(views)))
    if out and profile:
        save_profile(replace(profile, lens=lens), out)
    if device:
        store = ProfileStore()
        store.save(replace(store.load(device.id), lens=lens))
    return all_read


def learn_colours(tr: Translator, picture: str, out: str, pointed: Mapping[Colour, tuple[float, float]]) -> None:
    from cakeref import vision
    from cakeref.i18n.wording import Wording

    profile = earlier_profile(out, [picture])
    image = load_picture(picture)
    try:
        palette = vision.teach_start(
            vision.Reader(lens=profile.lens, pieces=profile.pieces).read(image), pointed=pointed
        )
    except NoLabError:
        raise NoLabError(Message("{file}: no lab in this picture.", file=picture)) from None
    except CakerefError as error:
        raise CakerefError(Message("{file}: {problem}", file=picture, problem=error.args[0])) from None
    save_profile(replace(profile, palette=palette), out)
    learnt = [colour for colour in Colour if any(swatch.colour == colour for swatch in palette.swatches)]
    show(tr("Saved in {file}: {colours}.", file=out, colours=Wording(tr).players(learnt).lower()))


def write_board(tr: Translator, path: Path, board: Board, force: bool) -> None:
    outputs.claim(path, ())
    if not force:
        outputs.refuse_existing(path)
    save_board(path, board)
    show(tr("Saved {file}. Print it, and fix it to something flat.", file=path))


def earlier_profile(out: str, pictures: Sequence[str]) -> Profile:
    """A lesson changes one part of a profile and keeps the rest. A file that is no profile is refused."""
    path = Path(out)
    outputs.claim(path, pictures)
    try:
        return load_profile(path) if path.is_file() and path.stat().st_size else Profile()
    except CakerefError as error:
        raise CakerefError(Message("{reason} It was left as it is.", reason=error.args[0])) from None
