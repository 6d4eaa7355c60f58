"""Speed and memory, as ratios to the cost of decoding the same input. Run `python -m benchmarks`."""
