"""Reads cameras, phones, streams, videos, pictures and folders as frames with times."""

from cakeref.sources.devices import Camera, list_cameras
from cakeref.sources.frame import Frame, Image
from cakeref.sources.live import ConnectionState, LiveSource
from cakeref.sources.opening import open_source, source_files
from cakeref.sources.passwords import redact
from cakeref.sources.phone import PHONE, PhoneFeed
from cakeref.sources.pictures import load_picture, save_picture
from cakeref.sources.source import Source, SourceError, SourceKind

__all__ = [
    "PHONE",
    "Camera",
    "PhoneFeed",
    "Frame",
    "Image",
    "SourceKind",
    "ConnectionState",
    "LiveSource",
    "Source",
    "SourceError",
    "list_cameras",
    "load_picture",
    "open_source",
    "redact",
    "save_picture",
    "source_files",
]
