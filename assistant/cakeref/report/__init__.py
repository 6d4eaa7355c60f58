"""A game as one HTML file that needs nothing beside it."""
