"""Widgets that draw what a presenter computed, and report clicks. They hold no game state."""
