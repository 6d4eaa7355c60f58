"""The frames of an evening, and the video file made of them."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np

from cakeref.sources import save_picture
from cakeref_training.evenings.films.answers import answers
from cakeref_training.evenings.films.film_setup import FilmSetup
from cakeref_training.evenings.films.hands import HandPainter
from cakeref_training.evenings.films.stray_objects import strays
from cakeref_training.evenings.films.table import TableRenderer
from cakeref_training.evenings.timeline import Evening
from cakeref_training.scenes.character_cards import draw_deck, photograph
from cakeref_training.scenes.random_draws import Array

SLIDE_STEPS = 8  # pictures of a lab on its way back
NOISE = 2.0  # grey levels
DRIFT = 0.05  # of the exposure
ADAPTING = 1.5  # seconds that the exposure takes to follow a switched light


def frames(evening: Evening, shot: FilmSetup, hands: bool = True) -> Iterator[Array]:
    """BGR frames, `shot.rate` to the second. The seed decides the look of the table, the pieces and the players."""
    rng = np.random.default_rng([31, evening.seed])
    table = TableRenderer(rng, evening, shot.camera(rng, evening))
    painter, phases = HandPainter(rng, evening.arms, table), rng.uniform(0, 2 * np.pi, (4, 5))
    width, height = shot.size
    grain = rng.normal(128, 16, (height + 64, width + 64, 3)).clip(0, 255).astype(np.uint8)
    switched = next((time for time, what in evening.events if what == "light switched"), np.inf)
    jump, dimmer = rng.choice([-0.35, 0.3]), rng.uniform(-0.2, 0)
    for time, picture in _tables(evening, shot, table, switched):
        image = shot.swayed(painter.painted(picture, time) if hands else picture, time, phases)
        exposure = 1 + DRIFT * np.sin(time / np.array([3.1, 11.3]) + phases[0, :2]).mean()
        if time >= switched:
            exposure += dimmer + (jump - dimmer) * np.exp((switched - time) / ADAPTING)
        y, x = np.random.default_rng([32, round(time * shot.rate)]).integers(0, 64, 2)
        yield cv2.addWeighted(image, exposure, grain[y : y + height, x : x + width], NOISE / 16, -NOISE * 8)


def _tables(evening: Evening, shot: FilmSetup, table: TableRenderer, switched: float) -> Iterator[tuple[float, Array]]:
    """The time of each frame and its table, which is rendered again only when it changes."""
    foreign, deck, discarded = strays(evening, shot.strays), _deck(evening), 0
    for number, (state, until) in enumerate(evening.spans()):
        shown = None
        for frame in range(int(np.ceil(state.time * shot.rate)), int(np.ceil(until * shot.rate))):
            time, now = frame / shot.rate, state
            if state.sliding:
                part = (time - state.time) / (until - state.time)
                part = round(part * part * (3 - 2 * part) * SLIDE_STEPS) / SLIDE_STEPS
                now = replace(state, slid=state.slid + part * (evening.states[number + 1].slid - state.slid))
            if time >= switched:
                table.switch_light()
                shown, switched = None, np.inf
            for name in evening.pile(time)[discarded:]:
                table.ground.discard(deck[name])
                shown, discarded = None, discarded + 1
            if now != shown:
                shown = now
                picture = table.picture(now, [stray for stray in foreign if number in stray.states])
                picture = cv2.GaussianBlur(picture, (3, 3), 0.55)
            yield time, picture


def _deck(evening: Evening) -> dict[str, Array]:
    return draw_deck(evening.seed, [character.name for character in evening.habits.house.characters])


def write_deck(evening: Evening, folder: Path) -> Path:
    """Writes a photograph of each of the evening's character cards, named after it."""
    rng = np.random.default_rng([33, evening.seed])
    folder.mkdir(parents=True, exist_ok=True)
    for name, card in _deck(evening).items():
        save_picture(folder / f"{name}.jpg", photograph(rng, card))
    return folder


def write_film(evening: Evening, shot: FilmSetup, path: Path, quality: int = 25) -> Path:
    """Writes an H.264 video and its answers, unless both are there already. A lower `quality` is finer."""
    text, beside = json.dumps(answers(evening, shot)), path.with_suffix(".json")
    if path.exists() and beside.exists() and beside.read_text() == text:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    beside.unlink(missing_ok=True)  # written last, so that a stopped film is made again
    with av.open(str(path), "w") as video:
        track = video.add_stream("libx264", rate=shot.rate, options={"preset": "veryfast", "crf": str(quality)})
        track.codec_context.width, track.codec_context.height = shot.size
        for image in frames(evening, shot):
            video.mux(track.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        video.mux(track.encode())
    beside.write_text(text)
    return path
