"""The values that the referee reasons with.

`event_log` sorts the `events` into what the players said and a `reading_history` of each room. `game_boundaries` finds
where games begin and end in it, and `checkpoints` finds the readings at which the table is explained. For each
checkpoint, `build_evidence` makes the `evidence`, which gives a cost for every count of every piece in every room.

A `hypothesis` is one possible account of the game: a chain of `inferred_action` steps with a total cost. All costs come
from the few probabilities in `costs`.
"""
