"""`python -m models`: rebuilds the weights, and scores them and the referee. A stopped step goes on where it was."""

import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

import cakeref_models
from cakeref.errors import CakerefError
from cakeref.session import Session
from cakeref.vision.teaching.distractors import DISTRACTORS
from cakeref_training import self_play, taught_sets
from cakeref_training.distractors import write_distractors
from cakeref_training.evaluate import evaluate as evaluate_folder
from cakeref_training.evaluate import evaluate_teaching
from cakeref_training.evenings.presets import FILMED, FROM_READINGS, score_films, score_readings
from cakeref_training.evenings.probabilities import NAMES, check_probabilities
from cakeref_training.samples import write_samples
from cakeref_training.scenes.generate import custom_scene, generate
from cakeref_training.validation import SETS, write_validation

SCENES = 13000
SCENES_PER_CUSTOM_SCENE = 13
WORK = platformdirs.user_cache_path("cakeref", appauthor=False) / "training"
WEIGHTS = Path(cakeref_models.__file__).parent / "weights"
CHECKOUT = Path(__file__).parents[2]

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Work = Annotated[Path, typer.Option(help="Folder for scenes, checkpoints and films.")]
FirstSeed = Annotated[int, typer.Option(min=0, help="Other seeds give other evenings.")]


@app.command()
def rebuild(
    work: Work = WORK,
    table_tops: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="JPEGs of empty tables.")
    ] = None,
    photographs: Annotated[
        list[Path] | None, typer.Option(exists=True, help="A record's export, or a mistake report.")
    ] = None,
    network: Annotated[
        list[str] | None, typer.Option(help="finder, tile, wall, room or custom; all if not given.")
    ] = None,
    scenes: Annotated[int, typer.Option(min=1)] = SCENES,
    steps: Annotated[int | None, typer.Option(min=1, help="Instead of each network's own number.")] = None,
    imagenet: Annotated[bool, typer.Option(help="Start the room network from ImageNet weights.")] = True,
    from_shipped: Annotated[bool, typer.Option(help="Go on from the shipped weights, which is far quicker.")] = False,
    out: Annotated[Path, typer.Option(help="Folder for the weights.")] = WEIGHTS,
) -> None:
    """Render scenes, train the networks and write their weights."""
    from cakeref_training.training.export import export  # here, so that evaluating needs no PyTorch
    from cakeref_training.training.train import RECIPES, train

    if unknown := set(network or ()) - RECIPES.keys():
        raise typer.BadParameter(f"There is no network {min(unknown)!r}.", param_hint="--network")
    owners = [path for given in photographs or () for path in labelled_pictures(given, work)]
    if photographs and not owners:
        raise typer.BadParameter("No labelled pictures there. `cakeref export` makes them.", param_hint="--photographs")
    tops = sorted(table_tops.glob("*.jpg")) if table_tops else []
    for name in network or RECIPES:
        checkpoint = work / f"{name}{'-from-shipped' * from_shipped}.pt"
        start = WEIGHTS / f"{name}.onnx" if from_shipped else None
        if name == "custom":
            folder, start = work / "custom-scenes", start or WEIGHTS / "room.onnx"
            generate(folder, range(-(-scenes // SCENES_PER_CUSTOM_SCENE)), tops, custom_scene)
        else:
            generate(folder := work / "scenes", range(scenes), tops)
        train(name, folder, checkpoint, steps or RECIPES[name].steps, owners, imagenet, start)
        export(name, checkpoint, folder, out / f"{name}.onnx")


@app.command()
def evaluate(work: Work = WORK) -> None:
    """Score the shipped weights on the validation renders, in percent."""
    write_validation(work / "validation")
    for name in SETS:
        print(name, json.dumps(evaluate_folder(work / "validation" / name)))
    for name, figures in evaluate_teaching(work / "validation" / "repainted").items():
        print("repainted,", name, json.dumps(figures))


@app.command()
def pieces(
    copies: Annotated[int, typer.Option(min=1, help="Of each set, each with its own details, players and table.")] = 3,
    name: Annotated[list[str] | None, typer.Option(help="Such as boxed, pawns or horses; all if not given.")] = None,
    first_seed: FirstSeed = 0,
    work: Work = WORK,
) -> None:
    """Teach sets of other pieces from three pictures, and count the rooms read right in eight more."""
    for chosen in _chosen(name, list(taught_sets.SETS), "--name"):
        scores = [taught_sets.score_set(work / "sets", chosen, first_seed + copy) for copy in range(copies)]
        before, after = (sum(column, Counter[str]()) for column in zip(*scores, strict=True))
        print(chosen, json.dumps({"before teaching": before, "after teaching": after}), flush=True)


@app.command()
def distractors(out: Annotated[Path, typer.Option(help="Folder for the picture.")] = WEIGHTS) -> None:
    """Draw the rooms without subjects or cakes that teaching adds to the owner's lessons."""
    write_distractors(out / DISTRACTORS.name)


@app.command()
def adviser(
    rounds: Annotated[int, typer.Option(min=1, help="Of playing and then learning.")] = self_play.ROUNDS,
    games: Annotated[int, typer.Option(min=1, help="In each round.")] = self_play.GAMES_A_ROUND,
    work: Work = WORK,
    out: Annotated[Path, typer.Option(exists=True, file_okay=False, help="Folder for the weights.")] = WEIGHTS,
) -> None:
    """Fit the adviser's evaluation by self-play, from nothing."""
    for line in self_play.fit(work / "adviser.pickle", out / "adviser.npz", rounds, games):
        print(line, flush=True)


@app.command()
def evenings(
    games: Annotated[int | None, typer.Option(min=1, help="Of each preset: 10, or 1 if filmed.")] = None,
    preset: Annotated[list[str] | None, typer.Option(help="Such as tidy, busy or laptop; all if not given.")] = None,
    filmed: Annotated[bool, typer.Option(help="Render films and replay them, which takes minutes a game.")] = False,
    first_seed: FirstSeed = 0,
    work: Work = WORK,
) -> None:
    """Score the referee on simulated evenings, from their readings or with the vision from films."""
    seeds = range(first_seed, first_seed + (games or (1 if filmed else 10)))
    for name in _chosen(preset, list(FILMED if filmed else FROM_READINGS), "--preset"):
        total = score_films(name, seeds, work / "evenings") if filmed else score_readings(name, seeds)
        print(name, json.dumps(total), flush=True)


@app.command()
def probabilities(
    games: Annotated[int, typer.Option(min=1, help="How many evenings each value is tried on.")] = 6,
    name: Annotated[list[str] | None, typer.Option(help="A probability; all if not given.")] = None,
    first_seed: FirstSeed = 0,
) -> None:
    """Score the referee on simulated evenings with each of its probabilities divided and multiplied by 3."""
    for line in check_probabilities(range(first_seed, first_seed + games), _chosen(name, list(NAMES), "--name")):
        print(line, flush=True)


@app.command()
def samples(out: Annotated[Path, typer.Option(help="Folder that stands for the checkout.")] = CHECKOUT) -> None:
    """Draw the samples, the window's demo and the tests' pictures again, which takes a few minutes."""
    write_samples(out)


def labelled_pictures(given: Path, work: Path) -> list[Path]:
    """The labels in a folder. A mistake report is first exported to one."""
    if given.is_file():
        with Session.open(given) as session:
            given = work / "reports" / hashlib.sha256(given.read_bytes()).hexdigest()[:16]
            session.export(given)
    return sorted(given.glob("*.json"))


def _chosen(given: list[str] | None, known: list[str], option: str) -> list[str]:
    if unknown := set(given or ()) - set(known):
        raise typer.BadParameter(f"{min(unknown)!r} is not one of {', '.join(known)}.", param_hint=option)
    return given or known


def main() -> None:
    try:
        app()
    except (CakerefError, ValueError, OSError) as error:
        raise SystemExit(str(error)) from error
