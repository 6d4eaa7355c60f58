"""The rules of the game, as immutable values."""
