"""The command line's arguments. The work is in `cakeref.cli`, imported late so that start-up is quick."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cakeref.cli import arguments, console
from cakeref.i18n import Translator
from cakeref.version import __version__


@contextmanager
def _command(language: str | None, for_programs: bool = False) -> Iterator[Translator]:
    """Gives a command its language, and reports its failure before the parser can give it another exit status."""
    tr = arguments.translator(language, for_programs)
    try:
        with console.stopping_as_ctrl_c():
            yield tr
        sys.stdout.flush()
    except (KeyboardInterrupt, MemoryError, OSError, *console.EXPECTED) as error:
        raise typer.Exit(console.report(tr, error)) from None


_STYLE: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}
app = typer.Typer(subcommand_metavar="[SOURCE] | COMMAND [ARGS]...", **_STYLE)
window_app = typer.Typer(**_STYLE)
calibrate = typer.Typer(help="Teach cakeref your lens, your pieces and your character cards.", **_STYLE)

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for other programs.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")]
ProfileFile = Annotated[str | None, typer.Option("--profile", metavar="PROFILE", help="What `calibrate` has learnt.")]
RulesFile = Annotated[str | None, typer.Option("--rules", metavar="FILE", help="House rules, as a TOML file.")]
Language = Annotated[str | None, typer.Option(metavar="en|cs", help="The system's by default; English for JSON.")]
Players = Annotated[str | None, typer.Option(metavar="red,blue", help="The colours in turn order.")]
Names = Annotated[list[str] | None, typer.Option(metavar="red=Ada", help="A player's name. May be repeated.")]
RecordOut = Annotated[Path | None, typer.Option(metavar="OUT.cakeref", readable=False, help="Record the game.")]
ReportOut = Annotated[Path | None, typer.Option(metavar="OUT.html", readable=False, help="Write a report.")]
Rejudge = Annotated[bool, typer.Option("--rejudge", help="Judge a record's readings again.")]
ProfileOut = Annotated[str, typer.Option(metavar="PROFILE", help="The profile to save.", show_default=False)]
Pictures = Annotated[list[str], typer.Argument(metavar="PICTURE", show_default=False)]
BoardSize = Annotated[str, typer.Option("--board", metavar="9x6", help="The chessboard's inner corners.")]


def _print_version(asked: bool) -> None:
    if asked:
        print("cakeref", __version__)
        raise typer.Exit


@app.callback()
def _cakeref(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A camera referee for Portal: The Uncooperative Cake Acquisition Game.

    With no command it opens the window. SOURCE is a camera, a stream URL, a picture, a video, a folder or a record.
    """


@window_app.command()
def window(source: Annotated[str | None, typer.Argument(metavar="SOURCE")] = None, language: Language = None) -> None:
    """Open the window."""
    with _command(language) as tr:
        from cakeref.cli.window import open_window

        status = open_window(tr, source, _command_names())
    raise typer.Exit(status)


@app.command()
def read(
    pictures: Pictures,
    json: Json = False,
    player: Annotated[str | None, typer.Option(metavar="COLOUR", help="List this player's legal moves.")] = None,
    draw: Annotated[str | None, typer.Option(metavar="OUT", help="Save the picture with what was read on it.")] = None,
    profile: ProfileFile = None,
    rules: RulesFile = None,
    force: Force = False,
    language: Language = None,
) -> None:
    """Read the lab in pictures."""
    with _command(language, json) as tr:
        colour = None if player is None else arguments.colour(tr, player, "--player")
        from cakeref.cli.read import read_pictures

        pictures = arguments.expanded(pictures)
        drawings = arguments.drawings(tr, draw, pictures)
        if not read_pictures(
            tr,
            pictures,
            json,
            colour,
            drawings,
            arguments.profile(profile),
            arguments.house(rules),
            force,
            (profile, rules),
        ):
            sys.stdout.flush()
            raise typer.Exit(1)


@app.command()
def replay(
    source: Annotated[str, typer.Argument(metavar="SOURCE", show_default=False)],
    json: Json = False,
    players: Players = None,
    name: Names = None,
    record: RecordOut = None,
    report: ReportOut = None,
    profile: ProfileFile = None,
    rules: RulesFile = None,
    rejudge: Rejudge = False,
    force: Force = False,
    language: Language = None,
) -> None:
    """Referee a video, a folder of photographs or videos, a record or a mistake report."""
    with _command(language, json) as tr:
        playback = arguments.playback(tr, source, players, name, rules, profile, force, rejudge)
        from cakeref.cli.replay import replay_source

        replay_source(tr, playback, json, record, report, (profile, rules))


@app.command()
def serve(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help="A phone, unless you name another.")] = None,
    host: Annotated[str | None, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = None,
    film: Annotated[bool, typer.Option("--film", help="Film a live game beside its record.")] = False,
    hints: Annotated[bool, typer.Option("--hints", help="Let the players ask for hints.")] = False,
    json: Json = False,
    players: Players = None,
    name: Names = None,
    record: RecordOut = None,
    report: ReportOut = None,
    profile: ProfileFile = None,
    rules: RulesFile = None,
    rejudge: Rejudge = False,
    force: Force = False,
    language: Language = None,
) -> None:
    """Referee a game for the players' phones, with no window, until Ctrl-C."""
    with _command(language, json) as tr:
        address = arguments.address(tr, host)
        playback = arguments.playback(tr, source, players, name, rules, profile, force, rejudge)
        playback.film = film
        from cakeref.cli.serve import serve_source

        serve_source(tr, playback, address, hints, json, record, report, (profile, rules))


@app.command()
def advise(
    source: Annotated[str, typer.Argument(metavar="SOURCE", show_default=False)],
    player: Annotated[str | None, typer.Option(metavar="COLOUR", help="Whose turn it is.")] = None,
    hand: Annotated[str | None, typer.Option(metavar="gel,cake", help="The cards that this player holds.")] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to search.")] = 1,
    playouts: Annotated[int | None, typer.Option(metavar="N", min=1, help="A limit in place of the time.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="With --playouts, for the same answer again.")] = None,
    json: Json = False,
    profile: ProfileFile = None,
    rules: RulesFile = None,
    language: Language = None,
) -> None:
    """Suggest how to finish the turn in a picture or a record."""
    with _command(language, json) as tr:
        colour = None if player is None else arguments.colour(tr, player, "--player")
        cards, limit = arguments.hand(tr, hand), arguments.seconds(tr, seconds)
        from cakeref.adviser.search import suggest
        from cakeref.cli.advise import advise_on

        search = partial(suggest, seconds=limit, playouts=playouts, seed=seed)
        advise_on(tr, source, colour, cards, search, json, arguments.profile(profile), arguments.house(rules))


@app.command()
def cameras(
    json: Json = False,
    trust: Annotated[str | None, typer.Option(metavar="URL", help="Trust this camera's certificate.")] = None,
    language: Language = None,
) -> None:
    """List the cameras by name, or trust one that has its own certificate."""
    with _command(language, json) as tr:
        from cakeref.cli.cameras import print_cameras, trust_camera

        if trust is None:
            print_cameras(tr, json)
        else:
            trust_camera(tr, trust, json)


@app.command()
def history(json: Json = False, language: Language = None) -> None:
    """List your games, and the wins and cakes of each name."""
    with _command(language, json) as tr:
        from cakeref.cli.history import print_history

        print_history(tr, json)


@app.command()
def export(
    record: Annotated[str, typer.Argument(metavar="RECORD", show_default=False)],
    folder: Annotated[str, typer.Argument(metavar="FOLDER", show_default=False)],
    language: Language = None,
) -> None:
    """Save a record's pictures with their labels, for training."""
    with _command(language) as tr:
        from cakeref.cli.export import export_record

        export_record(tr, record, folder)


app.add_typer(calibrate, name="calibrate")


@calibrate.command()
def lens(
    pictures: Pictures,
    board: BoardSize = "9x6",
    json: Json = False,
    out: Annotated[str | None, typer.Option(metavar="PROFILE", help="Save the lens in this profile.")] = None,
    camera: Annotated[str | None, typer.Option(metavar="NAME", help="Save it in this camera's own profile.")] = None,
    language: Language = None,
) -> None:
    """Measure a lens from pictures of a chessboard."""
    with _command(language, json) as tr:
        from cakeref.cli.calibrate import measure_lens

        if not measure_lens(tr, arguments.expanded(pictures), arguments.board(tr, board), json, out, camera):
            sys.stdout.flush()
            raise typer.Exit(1)


@calibrate.command()
def colours(
    picture: Annotated[str, typer.Argument(metavar="PICTURE", show_default=False)],
    out: ProfileOut,
    colour: Annotated[
        list[str] | None, typer.Option(metavar="red=X,Y", help="A pixel on a piece of this colour. May be repeated.")
    ] = None,
    language: Language = None,
) -> None:
    """Learn your pieces' colours from a picture of the start position."""
    with _command(language) as tr:
        from cakeref.cli.calibrate import learn_colours

        learn_colours(tr, picture, out, arguments.pointed(tr, colour or ()))


@calibrate.command()
def pieces(pictures: Pictures, out: ProfileOut, language: Language = None) -> None:
    """Learn your own pieces. Beside each NAME.jpg, a NAME.json says what is in each room."""
    with _command(language) as tr:
        from cakeref.cli.calibrate_pieces import learn_pieces

        learn_pieces(tr, arguments.expanded(pictures), out)


@calibrate.command()
def cards(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", show_default=False)],
    out: ProfileOut,
    language: Language = None,
) -> None:
    """Learn your character cards from a photo of each, named after it: Bird.jpg."""
    with _command(language) as tr:
        from cakeref.cli.calibrate_cards import learn_cards

        if not learn_cards(tr, folder, out):
            sys.stdout.flush()
            raise typer.Exit(1)


@calibrate.command()
def board(
    out: Annotated[str, typer.Argument(metavar="OUT.pdf", show_default=False)],
    size: BoardSize = "9x6",
    force: Force = False,
    language: Language = None,
) -> None:
    """Save a chessboard to print, as PDF or PNG."""
    with _command(language) as tr:
        from cakeref.cli.calibrate import write_board

        write_board(tr, Path(out), arguments.board(tr, size), force)


def _command_names() -> list[str]:
    return [*(command.callback.__name__ for command in app.registered_commands if command.callback), "calibrate"]


def main(argv: Sequence[str] | None = None) -> None:
    """Runs the command line, and exits with its status."""
    words = list(sys.argv[1:] if argv is None else argv)
    console.prepare_streams()
    is_command = bool(words) and words[0] in (*_command_names(), "-h", "--help", "--version")
    (app if is_command else window_app)(words, prog_name="cakeref")
