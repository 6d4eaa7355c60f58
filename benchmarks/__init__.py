"""Speed and memory, mostly as ratios to a baseline in the same run. Run `python -m benchmarks`."""
