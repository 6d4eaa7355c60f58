"""Trains, exports and evaluates the networks. Needs the `train` extra."""
