"""Trains, exports and evaluates the three networks. Needs the `train` extra."""
