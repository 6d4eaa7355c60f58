"""How far a drawn map is turned, so that it matches the camera's picture."""

from cakeref.vision import Observation

LEVEL_WITHIN = 25  # degrees; a level map is much larger than a slanting one
PAST_SIDEWAYS = 17  # degrees; many cameras look straight along the lab, and their picture must not flip to and fro


def map_turn(observation: Observation | None) -> float:
    """Degrees clockwise, for a map beside the picture. A mirrored view is mirrored first, and then turned."""
    bearing = _bearing(observation)
    level = 180 * round(bearing / 180)
    return (level if abs(bearing - level) <= LEVEL_WITHIN else 30 * round(bearing / 30)) % 360


def level_turn(observation: Observation | None) -> float:
    """For the table view, which turns the picture too, since only a level lab fills a screen."""
    return 180 * round((_bearing(observation) - PAST_SIDEWAYS) / 180) % 360


def _bearing(observation: Observation | None) -> float:
    if observation is None or not observation.reading.rooms:
        return 0
    return observation.view.bearing(observation.reading.rooms[len(observation.reading.rooms) // 2].cell)
