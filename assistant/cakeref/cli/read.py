"""`cakeref read`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cakeref import outputs, vision
from cakeref.api.json_output import error_json, table_json
from cakeref.api.table_result import Table, table_of
from cakeref.cli.console import show, show_json, tell
from cakeref.cli.drawings import is_drawing, save_drawing
from cakeref.errors import CakerefError, NoLabError
from cakeref.i18n import Translator
from cakeref.i18n.names import listed
from cakeref.i18n.wording import Wording
from cakeref.profile import Profile
from cakeref.rules import Cell, Colour, Game, HouseRules, moves
from cakeref.sources import load_picture


def read_pictures(
    tr: Translator,
    pictures: Sequence[str],
    as_json: bool,
    player: Colour | None,
    drawings: Sequence[Path] | None,
    profile: Profile | None,
    house: HouseRules | None,
    force: bool,
    other_inputs: Sequence[str | None],
) -> bool:
    """False if any failed. The others are still read."""
    profile = profile or Profile()
    reader = profile.reader()
    failures = 0
    for number, picture in enumerate(pictures):
        try:
            image = load_picture(picture)
            observation = reader.read(image)
        except CakerefError as error:
            failures += 1
            tell(f"{picture}: {tr('No lab in this picture.')}" if isinstance(error, NoLabError) else tr.say(error))
            if as_json:
                show_json(error_json(tr, picture, error))
            continue
        table = table_of(tr, observation, house)
        if as_json:
            show_json({"source": picture} | table_json(tr, table, player))
        else:
            show_table(tr, picture if len(pictures) > 1 else None, table, player)
        if drawings:
            try:
                outputs.claim(drawings[number], [*pictures, *other_inputs, *drawings[:number]])
                if not force:
                    outputs.refuse_existing(drawings[number], is_drawing)
                save_drawing(drawings[number], vision.draw_overlay(image, observation))
            except CakerefError as error:
                failures += 1
                tell(tr.say(error))
    return not failures


def show_table(tr: Translator, title: str | None, table: Table, player: Colour | None) -> None:
    from rich.console import Console  # slow to load, and JSON does not need it

    from cakeref.cli.lab_map import lab_map, legend

    game, words, console = table.game, Wording.of_game(tr, table.game), Console(highlight=False)
    if title:
        show(title)
    with console.capture() as drawn:
        for line in lab_map(table, words):
            console.print(line, soft_wrap=True)
    print(drawn.get(), end="")
    show(legend(tr, table))
    show()
    show(tr("Majorities:"))
    for colour in table.cakes:
        held = (cell for cell in sorted(game.lab) if game.majority(cell) == colour)
        rooms = (words.room(cell) + (f" ({tr('unsure')})" if cell in table.unsure else "") for cell in held)
        show(f"  {words.player(colour)}: {listed(tr, rooms) or '-'}")
    show(tr("On the old edge:"))
    for cell in game.old_edge:
        payout = words.payout(game, cell, sure=cell not in table.unsure)
        show(f"  {words.room(cell)}: {tr('This room is covered.') if cell in table.covered else payout}")
    if table.cakes:
        show(tr("Cakes: {counts}", counts=", ".join(f"{words.player(c)} {n}" for c, n in table.cakes.items())))
    if table.leaders:
        show(words.standing(game, table.game_over))
        if table.unsure:
            show(
                tr("cakeref is unsure of {rooms}, so this count may be wrong.", rooms=words.rooms(sorted(table.unsure)))
            )
    if player:
        _show_moves(Game.of(game.lab, player, game.house), words)
    if title:
        show()
    for warning in table.warnings:
        tell(f"{title}: {warning}" if title else warning)


def _show_moves(game: Game, words: Wording) -> None:
    tr = words.tr
    targets: dict[tuple[Cell, int, bool], list[Cell]] = defaultdict(list)
    for move in moves(game, carrying=False):
        targets[move.source, move.subjects, move.earns_bonus(game)].append(move.target)
    player = words.player(game.turn)
    show()
    show(tr("{player} can move:", player=player) if targets else tr("{player} has no move.", player=player))
    for (source, subjects, bonus), cells in targets.items():
        way = {"room": words.room(source), "targets": ", ".join(map(words.room, cells))}
        text = tr.plural(
            "{n} subject from {room} to {targets}", "{n} subjects from {room} to {targets}", subjects, **way
        )
        show("  " + (tr("{move} (earns a bonus)", move=text) if bonus else text))
