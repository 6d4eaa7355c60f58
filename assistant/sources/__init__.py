"""Cameras, streams, videos, pictures and folders, as timed frames."""

from assistant.sources.devices import Camera, list_cameras
from assistant.sources.frame import Frame, Image
from assistant.sources.live import Link, LiveSource
from assistant.sources.opening import open_source
from assistant.sources.passwords import redact
from assistant.sources.pictures import load_picture, save_picture
from assistant.sources.source import Kind, Source, SourceError

__all__ = [
    "Camera",
    "Frame",
    "Image",
    "Kind",
    "Link",
    "LiveSource",
    "Source",
    "SourceError",
    "list_cameras",
    "load_picture",
    "open_source",
    "redact",
    "save_picture",
]
