"""Finds the likeliest actions that lead from one checkpoint to the next.

`game_plan` lists a game's checkpoints and the players' inputs in order, and `search_state` takes the hypotheses through
that list. Inputs are applied by `corrections`. A checkpoint comes with a `context`, and is explained by
`action_search`: it finds the `differences` between a hypothesis and the evidence, lists the `candidates` for actions
that could have made them, and tries each with `apply_action`. It also starts from where
`admitted_fouls` are put right.

When no more actions are tried, `unexplained_differences` accounts for the rest as `rewards`, `illegal_changes` or
`misreadings`. If that fails, `lost_track` accepts the table as it is seen. Every broken rule goes to `foul_decision`,
which makes it a foul or a question. Then `beam` keeps the cheapest hypotheses. Last, `entered_turns` puts in any turn
that the players entered.
"""
