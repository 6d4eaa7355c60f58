"""Adds the faults of a cheap camera in a living room to a clean picture."""

from functools import cache

import av
import cv2
import numpy as np

from cakeref_training.scenes.random_draws import Array, Rng, clouds, log_uniform, pick


@cache
def _noise_field() -> Array:
    return np.random.default_rng(0).normal(128, 24, (1400, 2200, 3)).clip(0, 255).astype(np.uint8)


def _light(rng: Rng, image: Array, harshness: float) -> Array:
    """Uneven light, people's shadows, the wrong exposure and a colour cast, as one field of gains."""
    field = np.exp(clouds(rng, (48, 32), 4, 3) * rng.uniform(0, 0.22) * harshness)
    if rng.random() < 0.15:
        field *= 1 - rng.uniform(0.15, 0.45) * (clouds(rng, (48, 32), 4, 3) > 0.5)
    warmth = rng.normal(0.03, 0.11) * harshness
    cast = np.exp(warmth * np.array([-1.3, 0, 0.7]) + rng.normal(0, 0.02, 3))
    level = log_uniform(rng, 0.3, 0.8) if rng.random() < 0.25 * harshness else rng.uniform(0.75, 1.1)
    gains = np.clip(field[..., None] * cast * level * 128, 0, 255).astype(np.uint8)
    return cv2.multiply(image, cv2.resize(gains, image.shape[1::-1]), scale=1 / 128)


def _blur(rng: Rng, image: Array, harshness: float) -> Array:
    kind = rng.random()
    if kind < 0.08 * harshness:
        shake = cv2.line(np.zeros((5, 5), np.float32), (2, 2), rng.integers(0, 5, 2).tolist(), (1,))
        shake = cv2.add(shake, cv2.flip(shake, -1))
        return cv2.filter2D(image, -1, shake / shake.sum())
    if kind < 0.75:
        return cv2.GaussianBlur(image, (0, 0), 0.3 + rng.random() ** 1.6 * 1.15 * harshness)
    return image


def _noise(rng: Rng, image: Array, harshness: float) -> Array:
    height, width = image.shape[:2]
    y, x = rng.integers(0, 200, 2)
    grain = _noise_field()[y : y + height, x : x + width]
    if grain.shape != image.shape or rng.random() < 0.3:
        grain = cv2.resize(grain[: height * 2 // 3, : width * 2 // 3], (width, height))
    weight = log_uniform(rng, 0.6, 2 + 7 * harshness) / 24
    return cv2.addWeighted(image, 1, grain, weight, -128 * weight)


def _process(rng: Rng, image: Array) -> Array:
    """Applies a camera's own processing: saturation, a tone curve and sharpening."""
    saturation = float(np.exp(rng.normal(0, 0.18)))
    image = cv2.transform(image, saturation * np.eye(3) + (1 - saturation) * np.array([0.114, 0.587, 0.299]))
    tones = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.14))
    tones += rng.uniform(-0.15, 0.55) * (tones * tones * (3 - 2 * tones) - tones)
    veil = rng.uniform(0, 0.16) if rng.random() < 0.25 else 0
    image = cv2.LUT(image, (255 * (veil + (1 - veil) * tones)).round().astype(np.uint8))
    if rng.random() < 0.35:
        amount = rng.uniform(0.2, 1.2)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (5, 5), rng.uniform(0.7, 1.5)), -amount, 0)
    return image


def compress_as_video(rng: Rng, image: Array) -> Array:
    """The picture as a frame of low-bitrate H.264, which smears fine detail and the colour of small things."""
    encoder = av.CodecContext.create("libx264", "w")
    height, width = image.shape[:2]
    even: Array = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    encoder.height, encoder.width = even.shape[:2]
    encoder.pix_fmt, encoder.thread_count = "yuv420p", 1
    encoder.options = {"qp": str(rng.integers(25, 37)), "preset": "superfast"}
    packets = [*encoder.encode(av.VideoFrame.from_ndarray(even, "bgr24")), *encoder.encode(None)]
    decoder = av.CodecContext.create("h264", "r")
    (frame,) = [frame for packet in (*packets, None) for frame in decoder.decode(packet)]
    return np.ascontiguousarray(frame.to_ndarray(format="bgr24")[:height, :width])


def develop(rng: Rng, image: Array, size: tuple[int, int], harshness: float = 1) -> Array:
    if size != image.shape[1::-1]:
        image = cv2.resize(image, size, interpolation=pick(rng, [cv2.INTER_LINEAR, cv2.INTER_LINEAR, cv2.INTER_CUBIC]))
    image = _process(rng, _noise(rng, _blur(rng, _light(rng, image, harshness), harshness), harshness))
    if rng.random() < 0.85:
        quality = int(rng.uniform(75 - 42 * harshness, 96))
        image = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
        )
    return image
