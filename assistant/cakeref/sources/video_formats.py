"""Which video formats are opened, and whether FFmpeg takes a file for one of them."""

import errno
import io
from pathlib import Path

import av

from cakeref.sources.decoding import open_container
from cakeref.sources.files import open_file

# Without this list FFmpeg would also play text files, and follow playlists to other files and addresses.
VIDEO_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,h264,hevc,ivf,yuv4mpegpipe,mpjpeg"
MP4_FORMATS = "mov"  # This is FFmpeg's name for MP4, MOV and 3GP alike.
# The other formats have no signature, so FFmpeg may see one of them in a short text file.
_FORMATS_WITH_SIGNATURE = "mov,matroska,avi,flv,asf,ogg"
_PROBE_BYTES = 1 << 20


def is_video(path: Path, formats: str = _FORMATS_WITH_SIGNATURE) -> bool:
    """Whether FFmpeg recognises one of the formats in the file, even if it is too damaged to open."""
    with open_file(path) as file:
        start = file.read(_PROBE_BYTES)  # FFmpeg is given no name, because it would believe the extension.
    return _is_forbidden(start, allowed="none") and not _is_forbidden(start, allowed=formats)


def _is_forbidden(data: bytes, allowed: str) -> bool:
    """Whether FFmpeg recognises a format in the data that is not among the allowed ones."""
    try:
        open_container(io.BytesIO(data), {"format_whitelist": allowed}).close()
    except av.FFmpegError as error:
        return error.errno == errno.EINVAL  # Unknown or damaged data gives other errors.
    return False
