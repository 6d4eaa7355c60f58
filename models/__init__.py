"""The shipped weights, and the scene generator and training that make them. Private."""
