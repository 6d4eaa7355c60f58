"""The turns, fouls and questions that the referee reports."""
