"""Turns the best hypothesis into the `verdict` that the rest of the program reads.

`build_verdict` decides whether the game is over, and puts the parts together. `transcript` groups the steps into turns
with their rulings, and makes a question of any foul that is doubted or follows unseen play. `answers` gives each ruling
its answers, `mending` sees whether a foul was put right, and `called_fouls` adds those that the players called.
`tracking_gaps` finds when the game could not be followed, `take_backs` finds moves that were taken back, and `trust`
says whether the result can be relied on.
"""
