"""From frames to readings. Knows no turn rules."""
