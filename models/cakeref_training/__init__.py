"""The scene generator, training and evaluation. Not part of the wheel."""
