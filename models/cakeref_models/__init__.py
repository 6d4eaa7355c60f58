"""The shipped weights, and what their outputs mean."""
