"""`python -m models`: rebuilds and evaluates the weights. Every step goes on from where it was stopped."""

import json
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

import cakeref_models
from cakeref_training.evaluate import evaluate as evaluate_folder
from cakeref_training.evaluate import evaluate_teaching
from cakeref_training.scenes.generate import generate
from cakeref_training.validation import SETS, write_validation

SCENES = 13000
WORK = platformdirs.user_cache_path("cakeref", appauthor=False) / "training"
WEIGHTS = Path(cakeref_models.__file__).parent / "weights"

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Work = Annotated[Path, typer.Option(help="Folder for scenes and checkpoints.")]


@app.command()
def rebuild(
    work: Work = WORK,
    table_tops: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="JPEGs of empty tables.")
    ] = None,
    photographs: Annotated[
        list[Path] | None, typer.Option(exists=True, file_okay=False, help="A record's export.")
    ] = None,
    network: Annotated[list[str] | None, typer.Option(help="finder, tile, wall or room; all if not given.")] = None,
    scenes: Annotated[int, typer.Option(min=1)] = SCENES,
    steps: Annotated[int | None, typer.Option(min=1, help="Instead of each network's own number.")] = None,
    imagenet: Annotated[bool, typer.Option(help="Start the room network from ImageNet weights.")] = True,
    from_shipped: Annotated[bool, typer.Option(help="Go on from the shipped weights, which is far quicker.")] = False,
    out: Annotated[Path, typer.Option(help="Folder for the weights.")] = WEIGHTS,
) -> None:
    """Render scenes, train the networks and write their weights."""
    from cakeref_training.training.export import export  # here, so that evaluating needs no PyTorch
    from cakeref_training.training.train import COURSES, train

    if unknown := set(network or ()) - COURSES.keys():
        raise typer.BadParameter(f"There is no network {min(unknown)!r}.", param_hint="--network")
    owners = [path for folder in photographs or () for path in sorted(folder.glob("*.json"))]
    if photographs and not owners:
        raise typer.BadParameter("No labelled pictures there. `cakeref export` makes them.", param_hint="--photographs")
    generate(work / "scenes", range(scenes), sorted(table_tops.glob("*.jpg")) if table_tops else [])
    for name in network or COURSES:
        checkpoint = work / f"{name}{'-from-shipped' * from_shipped}.pt"
        start = WEIGHTS / f"{name}.onnx" if from_shipped else None
        train(name, work / "scenes", checkpoint, steps or COURSES[name].steps, owners, imagenet, start)
        export(name, checkpoint, work / "scenes", out / f"{name}.onnx")


@app.command()
def evaluate(work: Work = WORK) -> None:
    """Score the shipped weights on the validation renders, in percent."""
    write_validation(work / "validation")
    for name in SETS:
        print(name, json.dumps(evaluate_folder(work / "validation" / name)))
    for name, figures in evaluate_teaching(work / "validation" / "repainted").items():
        print("repainted,", name, json.dumps(figures))


def main() -> None:
    try:
        app()
    except (ValueError, OSError) as error:
        raise SystemExit(str(error)) from error
