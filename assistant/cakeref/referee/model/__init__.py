"""What the referee reasons with: events, evidence, hypotheses and their costs."""
