"""Search and evaluation, on the rules alone: how a turn could end the game, what to play, and where a game turned."""
