"""The dialogs in which owners show cakeref their character cards, and say what each does."""
