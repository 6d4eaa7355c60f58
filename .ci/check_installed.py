"""A smoke test of an installed cakeref: `python check_installed.py SAMPLES WHEEL`."""

import json
import os
import ssl
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, build_opener

import cakeref

LARGEST_WHEEL = 30_000_000
OPEN_THE_WINDOW = """
from PySide6.QtWidgets import QApplication
from cakeref.gui.window import MainWindow
from cakeref.i18n import Translator
application = QApplication([])
window = MainWindow(Translator("cs"))
window.start_controller.open_demo()
while not (window.screens.play and window.screens.play.table.shown.rooms):
    application.processEvents()
window.close()
"""

samples, wheel = map(Path, sys.argv[1:])
os.environ.update(QT_QPA_PLATFORM="offscreen", WAKEPY_FAKE_SUCCESS="1", XDG_DATA_HOME=str(Path.cwd() / "data"))


def run(*words: str | Path) -> bytes:
    return subprocess.run([sys.executable, *words], check=True, stdout=subprocess.PIPE, timeout=120).stdout


with zipfile.ZipFile(wheel) as archive:
    top_names = {name.split("/")[0] for name in archive.namelist() if ".dist-info/" not in name}
assert top_names == {"cakeref", "cakeref_calibration", "cakeref_models"}, top_names
assert wheel.stat().st_size < LARGEST_WHEEL
assert cakeref.__version__ == version("cakeref")

rooms = json.loads((samples / "table.json").read_text())["rooms"]
lab = cakeref.read_picture(samples / "table.jpg").game.lab
assert [lab[room["row"], room["x"]].subject_counts for room in rooms] == [room["subjects"] for room in rooms]

assert b"replay" in run("-m", "cakeref", "--help")
turns = json.loads((samples / "evening.json").read_text())["turns"]
replayed = json.loads(run("-m", "cakeref", "replay", samples / "evening.mp4", "--json", "--report", "report.html"))
assert [turn["player"] for turn in replayed["turns"]] == [turn["player"] for turn in turns]

run("-c", OPEN_THE_WINDOW)

serve = [sys.executable, "-m", "cakeref", "serve", samples / "table.jpg", "--json", "--host", "127.0.0.1"]
with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
    try:
        links = json.loads(server.stdout.readline())
        trusting = ssl.create_default_context(cafile="data/cakeref/private/phone-certificate.pem")
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        browser = build_opener(ProxyHandler({}), HTTPSHandler(context=trusting))
        for name, link in links.items():
            assert b"<main>" in browser.open(link).read() and browser.open(f"{link}static/{name}.js").read()
        assert any(b"data-room" in line for line in browser.open(f"{links['players']}events", timeout=60))
    finally:
        server.terminate()
        server.communicate()
assert server.returncode == 0
print(f"{sys.prefix}: cakeref read a picture, refereed a video, opened its window and served its pages.")
