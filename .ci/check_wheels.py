"""Checks that every dependency has a wheel for each system and Python that docs/reference/systems.md names."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

PROJECT = Path(__file__).resolve().parent.parent / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
OLDEST_MACOS = "14.0"
PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_31",
)

failures = 0
for platform, python in itertools.product(PLATFORMS, PYTHONS):
    target = ["--python", sys.executable, "--python-platform", platform, "--python-version", python]
    resolved = subprocess.run(
        [find_uv_bin(), "pip", "compile", "--quiet", "--only-binary", ":all:", *target, PROJECT],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        encoding="utf-8",
    )
    if resolved.returncode:
        failures += 1
        print(f"{platform}, Python {python}:\n{resolved.stderr}", file=sys.stderr)
total = len(PLATFORMS) * len(PYTHONS)
print(f"Wheels exist for {total - failures} of {total} pairs of a system and a Python.")
sys.exit(bool(failures))
