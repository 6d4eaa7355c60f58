"""The right answers for a film, as JSON."""

from typing import Any

from cakeref.record.room_json import room_fields
from cakeref.referee.model.verdict import character_name
from cakeref.rules import CardAction, Lab
from cakeref_training.evenings.films.film_setup import FilmSetup
from cakeref_training.evenings.films.stray_objects import strays
from cakeref_training.evenings.timeline import Evening


def answers(evening: Evening, shot: FilmSetup) -> dict[str, Any]:
    events = list(evening.events)
    for stray in strays(evening, shot.strays):
        events.append((evening.states[stray.states.start].time, f"{stray.kind} put on a room"))
        events.append((evening.states[stray.states.stop].time, f"{stray.kind} taken away"))
    return {
        "seconds": round(evening.seconds, 1),
        "lab_clear": round(evening.lab_clear(), 2),
        "events": [{"time": round(time, 1), "what": what} for time, what in sorted(events)],
        "look": {"seed": evening.seed, "size": shot.size, "elevations": shot.elevations, "sway": shot.sway},
        "players": evening.start.colours,
        "start": rooms_json(evening.start.lab),
        "turns": [
            {
                "player": turn.player,
                "cards": [action.kind for action in turn.actions if isinstance(action, CardAction)],
                "majority": turn.majority,
                "foul": turn.foul,
                "character": character_name(turn.game),
                "rooms": rooms_json(turn.game.lab),
                "time": round(turn.time, 1),
            }
            for turn in evening.turns
        ],
        "cakes": evening.end.cakes,
        "winners": evening.end.winners,
    }


def rooms_json(lab: Lab) -> list[dict[str, Any]]:
    return [room_fields(cell, room, room.majority) for cell, room in lab.normalised().items()]
