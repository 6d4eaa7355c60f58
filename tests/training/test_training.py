import msgspec
import numpy as np
import pytest

from cakeref.vision.detection import networks
from cakeref.vision.detection.networks import WEIGHTS
from cakeref_calibration.view import View
from cakeref_training import labels
from cakeref_training.labels import Label, LabelledPiece, LabelledRoom
from cakeref_training.training.examples import AugmentedPicture
from cakeref_training.training.exported_pictures import reconciled
from cakeref_training.training.mining import HardExampleMiner

VIEW = View.of(np.eye(3), (8, 8))


def test_mining_keeps_the_rooms_that_are_misread(scene):
    image, label = scene
    miner = HardExampleMiner(WEIGHTS / "room.onnx")

    def kept(label):
        rng = np.random.default_rng(0)
        return sum(len(list(miner(rng, AugmentedPicture.of(rng, image, label)))) for _ in range(4))

    # With these labels, a piece or two in most rooms look like ghosts.
    thinned = [msgspec.structs.replace(piece, hidden=k % 2 == 0) for k, piece in enumerate(label.pieces)]
    assert kept(msgspec.structs.replace(label, pieces=thinned)) > 1.5 * kept(label) > 0


def test_a_label_of_a_newer_format_is_refused(tmp_path):
    labels.save(tmp_path / "a.jpg", np.zeros((8, 8, 3), np.uint8), Label(VIEW, [], [], format=labels.FORMAT + 1))
    with pytest.raises(ValueError, match="newer cakeref"):
        labels.load(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("agreed", "colours"),
    [
        ({"red": 1, "blue": 1}, ["blue", "red"]),
        ({"red": 1, "purple": 1}, ["purple", "red"]),
        ({"red": 1}, ["red"]),
        ({"red": 2, "blue": 1}, None),
    ],
    ids=["as seen", "renamed", "not there", "missed, so of unknown place"],
)
def test_corrections_mend_an_owners_labels(agreed, colours):
    seen = [LabelledPiece("subject", colour, (1, 1), 0, 0) for colour in ("red", "blue")]
    label = reconciled(Label(VIEW, [LabelledRoom(0, 0, agreed, {}, [])], seen))
    assert (sorted(piece.colour for piece in label.pieces) if label.rooms else None) == colours


def test_training_takes_an_owners_pictures_resumes_and_exports(scene, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    import onnxruntime

    from cakeref_training.training.export import export
    from cakeref_training.training.train import train

    image, label = scene
    (tmp_path / "scenes").mkdir()
    labels.save(tmp_path / "scenes/a.jpg", image, label)
    labels.save(tmp_path / "own.jpg", image, msgspec.structs.replace(label, zenith=None))
    for steps in (1, 2):
        train("room", tmp_path / "scenes", tmp_path / "room.pt", steps, [tmp_path / "own.json"], imagenet=False)
    assert torch.load(tmp_path / "room.pt")["step"] == 2
    export("room", tmp_path / "room.pt", tmp_path / "scenes", tmp_path / "room.onnx")
    (maps,) = onnxruntime.InferenceSession(tmp_path / "room.onnx").run(
        None, {"pictures": np.zeros((3, 96, 96, 3), "f")}
    )
    assert maps.shape == (3, 24, 24, 17)


@pytest.mark.parametrize("name", ["finder", "tile", "wall", "room"])
def test_shipped_weights_are_restored_for_more_training(scene, tmp_path, name):
    pytest.importorskip("torch", reason="needs the train extra")
    from cakeref_training.training.restore import restore
    from cakeref_training.training.train import RECIPES, draw_batches

    labels.save(tmp_path / "a.jpg", *scene)
    pictures = next(draw_batches(np.random.default_rng(0), RECIPES[name], tmp_path, []))["image"]
    network = RECIPES[name].network()
    restore(network, WEIGHTS / f"{name}.onnx", [pictures])
    restored, shipped = network.eval()(pictures).detach().numpy(), networks.run(name, pictures.numpy())
    assert np.corrcoef(restored.ravel(), shipped.ravel())[0, 1] > 0.99
