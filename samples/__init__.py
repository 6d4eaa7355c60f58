"""Rendered pictures and a demo game that ship with the app. Private."""
