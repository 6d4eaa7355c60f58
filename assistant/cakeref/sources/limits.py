"""How large an input may be. Each is checked from the file's header, before the memory is spent."""

PICTURE_MEGAPIXELS = 210  # the largest phone cameras give 200
PICTURE_MEGABYTES = 500
VIDEO_MEGAPIXELS = 40  # 8K is 33 to 36
