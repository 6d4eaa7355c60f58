"""Dialogs that ask for something and hold the answer once they are accepted."""
