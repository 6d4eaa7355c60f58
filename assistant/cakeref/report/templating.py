"""The Jinja set-up that the report and the phones' pages share. Every value is escaped."""

from functools import cache
from pathlib import Path

import jinja2

from cakeref.i18n import names
from cakeref.presenters import map_layout
from cakeref.report.lab_map import SIDE, SvgMap

FOLDER = Path(__file__).with_name("templates")


@cache
def templates(*other_folders: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*other_folders, FOLDER]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(names=names, map_layout=map_layout, SvgMap=SvgMap, SIDE=SIDE)
    return environment
