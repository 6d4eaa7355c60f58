"""The JSON that `cakeref read`, `cakeref replay` and `cakeref advise` print."""

from dataclasses import asdict
from typing import Any, cast

from cakeref.adviser.search import Suggestion
from cakeref.api.replay_result import listed_turns, replay_of, x_shift
from cakeref.api.table_result import Table
from cakeref.errors import CakerefError
from cakeref.i18n import Translator
from cakeref.i18n.names import notice_text
from cakeref.i18n.wording import Wording
from cakeref.record.room_json import room_fields
from cakeref.referee import Verdict
from cakeref.rules import Cell, Colour, Game, moves
from cakeref.sources import redact


def table_json(tr: Translator, table: Table, player: Colour | None = None) -> dict[str, Any]:
    rooms = _rooms_json(table.game, Wording.of_game(tr, table.game))
    for room in rooms:
        cell = Cell(room["row"], room["x"])
        centre = [round(value, 1) for value in table.centres[cell]]
        room |= {"centre": centre, "sure": cell not in table.unsure, "covered": cell in table.covered}
    fields = {
        "rooms": rooms,
        "cakes": table.cakes,
        "leaders": table.leaders,
        "game_over": table.game_over,
        "warnings": table.warnings,
    }
    if player:
        game = Game.of(table.game.lab, player, table.game.house)
        fields["moves"] = [
            {"from": move.source, "to": move.target, "subjects": move.subjects, "bonus": move.earns_bonus(game)}
            for move in moves(game, carrying=False)
        ]
    return fields


def replay_json(verdict: Verdict, words: Wording, warnings: tuple[str, ...] = ()) -> dict[str, Any]:
    replay = replay_of(verdict, words, warnings)
    turns = [
        {
            "player": played.player,
            "time": played.time,
            "majority": played.majority,
            "cards": played.cards,
            "character": played.character,
            "rooms": _rooms_json(turn.game, words),
            "fouls": [asdict(foul) for foul in played.fouls],
            "questions": played.questions,
            "guessed": played.guessed,
        }
        for played, turn in zip(replay.turns, listed_turns(verdict), strict=True)
    ]
    return {
        "players": replay.players,
        "names": dict(words.names),
        "turns": turns,
        "cakes": replay.cakes,
        "game_over": replay.game_over,
        "winners": replay.winners,
        "ending": replay.ending,
        "notices": [
            {"kind": notice.kind, "time": round(notice.time, 2), "message": notice_text(words.tr, notice.kind)}
            for notice in verdict.notices
        ],
        "warnings": replay.warnings,
        "trusted": replay.trusted,
        "gaps": [asdict(gap) for gap in replay.gaps],
    }


def error_json(tr: Translator, source: str, error: CakerefError) -> dict[str, Any]:
    """For a source that should have been a file. An address typed in its place may hold a password."""
    return {"source": redact(source) if "://" in source else source, "error": tr.say(error)}


def advice_json(words: Wording, game: Game, suggestion: Suggestion) -> dict[str, Any]:
    shift = x_shift(game)

    def shifted(value: object) -> object:
        if isinstance(value, Cell):
            return value.row, value.x + shift
        return list(map(shifted, value)) if isinstance(value, tuple) else value

    actions = [
        {"kind": action.kind, "text": words.action(action)}
        | {name: shifted(value) for name, value in asdict(cast(Any, action)).items() if name != "face"}
        for action in suggestion.actions
    ]
    reason = words.reason(game.turn, suggestion.reasons)
    return {"actions": actions, "chance": round(suggestion.chance, 4), "reason": reason}


def _rooms_json(game: Game, words: Wording) -> list[dict[str, Any]]:
    shift = x_shift(game)
    return [
        room_fields(Cell(cell.row, cell.x + shift), room, game.majority(cell)) | {"name": words.room(cell)}
        for cell, room in sorted(game.lab.items())
    ]
