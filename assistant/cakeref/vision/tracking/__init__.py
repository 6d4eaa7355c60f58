"""Following the lab over time, and reading the rooms that changed."""
