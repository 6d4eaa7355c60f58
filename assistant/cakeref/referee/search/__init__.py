"""Finding the likeliest actions that lead from one reading to the next."""
