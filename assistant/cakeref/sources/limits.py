"""How large an input may be. Each limit is checked against the file's header, before any memory is spent on pixels."""

from cakeref.message import Message

PICTURE_MEGAPIXELS = 210  # The largest phone cameras give 200.
PICTURE_MEGABYTES = 500
VIDEO_MEGAPIXELS = 40  # 8K video has 33 to 36.
PHONE_FRAME_MEGAPIXELS, PHONE_FRAME_MEGABYTES = 2.1, 4  # 1080p
PHONE_PHOTO_MEGAPIXELS, PHONE_PHOTO_MEGABYTES = 65, 30


def too_many_pixels(name: object, limit: float) -> Message:
    return Message("{file}: the picture is too large. The limit is {limit} megapixels.", file=name, limit=limit)
