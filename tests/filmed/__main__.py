"""`python -m tests.filmed FOLDER [GAMES]` scores whole filmed games. Their pictures are kept in FOLDER."""

import sys
from collections import Counter
from pathlib import Path

import cv2

from tests.filmed.film import game, pictures, watch

folder, total = Path(sys.argv[1]), Counter()
folder.mkdir(parents=True, exist_ok=True)
for seed in range(int(sys.argv[2]) if sys.argv[2:] else 12):
    table = game(seed)
    paths = [folder / f"{seed:03}-{number:03}.jpg" for number in range(len(table.readings))]
    if not paths[-1].exists():
        for path, image in zip(paths, pictures(table), strict=True):
            cv2.imwrite(str(path), image)
    score = table.score(watch(table, (cv2.imread(str(path)) for path in paths)))
    print(f"game {seed}:", dict(+score), file=sys.stderr)
    total.update(score, games=1)
print({str(name): count for name, count in total.items()})
