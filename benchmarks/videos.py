"""The videos that the benchmarks need and the samples lack."""

from pathlib import Path

import av
import numpy as np

from cakeref.sources import load_picture

RATE = 30
SENSOR_NOISE = 2.0  # grey levels


def write_still_second(picture: Path, path: Path) -> Path:
    """One second of a table where nothing moves, with a webcam's noise."""
    image = load_picture(picture)
    image = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
    random = np.random.default_rng(0)
    with av.open(str(path), "w") as video:
        track = video.add_stream("libx264", rate=RATE, options={"preset": "veryfast"})
        track.codec_context.height, track.codec_context.width = image.shape[:2]
        for _ in range(RATE):
            noise = random.standard_normal((*image.shape[:2], 1), np.float32) * SENSOR_NOISE
            video.mux(track.encode(av.VideoFrame.from_ndarray((image + noise).clip(0, 255).astype(np.uint8), "bgr24")))
        video.mux(track.encode())
    return path


def write_repeated(source: Path, times: int, path: Path) -> Path:
    """The same video several times over, without encoding it again."""
    with av.open(str(path), "w") as video:
        track, start = None, 0
        for _ in range(times):
            with av.open(str(source)) as once:
                track = track or video.add_stream_from_template(once.streams.video[0])
                end = start
                for packet in once.demux(once.streams.video[0]):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + start, packet.dts + start, track
                        end = max(end, packet.pts + (packet.duration or 1))
                        video.mux(packet)
                start = end
    return path
