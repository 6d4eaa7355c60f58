"""How far a drawn map is turned, so that it matches the camera's picture."""

from cakeref.vision import Observation

LEVEL_WITHIN = 25  # degrees; a level map is much larger than a slanting one


def map_turn(observation: Observation | None) -> float:
    """Degrees clockwise. A mirrored view is mirrored first, and then turned."""
    if observation is None or not observation.reading.rooms:
        return 0
    bearing = observation.view.bearing(observation.reading.rooms[len(observation.reading.rooms) // 2].cell)
    level = 180 * round(bearing / 180)
    return (level if abs(bearing - level) <= LEVEL_WITHIN else 30 * round(bearing / 30)) % 360
