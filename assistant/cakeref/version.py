"""The version of cakeref. The wheel takes its own from here."""

__version__ = "1.1.0"
