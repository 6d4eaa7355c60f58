from pathlib import Path

import cv2

from cakeref.cli.lesson_file import load_rooms
from cakeref.vision import Lesson
from cakeref.vision.teaching import head_fitting

LESSONS = Path(__file__).parent / "lessons"


def lesson(number):
    return Lesson(f"{number}.jpg", cv2.imread(str(LESSONS / f"{number}.jpg")), load_rooms(LESSONS / f"{number}.json"))


def fit_quickly(monkeypatch):
    for name, value in {"CROPS": 120, "MAX_CROPS_EACH": 6, "MAX_CENTRES": 200, "STEPS": 80}.items():
        monkeypatch.setattr(head_fitting, name, value)
