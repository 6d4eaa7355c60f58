"""Cameras, streams, videos, pictures and folders, as timed frames."""
