"""The networks. Each takes BGR pictures with the channels last, as OpenCV holds them."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from cakeref_models.outputs import SHAPES, FinderOutput, RoomOutput, TileOutput, WallOutput

BACKBONE = "timm/resnet18.a1_in1k"


def _conv(before: int, after: int, stride: int = 1, size: int = 3, dilation: int = 1) -> nn.Sequential:
    padding = dilation * (size // 2)
    return nn.Sequential(
        nn.Conv2d(before, after, size, stride, padding, dilation, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)
    )


def _doubled(features: Tensor) -> Tensor:
    return interpolate(features, scale_factor=2.0)


class ResidualBlock(nn.Module):
    """ResNet's basic block, with its layers named as in the published weights."""

    def __init__(self, before: int, after: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(before, after, stride)[:2]
        self.conv2, self.bn2 = _conv(after, after)[:2]
        self.downsample = _conv(before, after, stride, 1)[:2] if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return relu(self.bn2(self.conv2(relu(self.bn1(self.conv1(x)), True))) + self.downsample(x), True)


class FinderNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 32), _conv(32, 64, 2), _conv(64, 64))
        self.coarse = nn.Sequential(
            _conv(64, 96, 2), ResidualBlock(96, 96), _conv(96, 96, dilation=2), _conv(96, 64, size=1)
        )
        self.mix = _conv(64, 64)
        self.head = nn.Conv2d(64, FinderOutput.WIDTH, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures.permute(0, 3, 1, 2))
        return _in_float32(self.head, self.mix(fine + _doubled(self.coarse(fine)))).permute(0, 2, 3, 1)


class TileNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 16, 2),
            _conv(16, 32, 2),
            _conv(32, 32),
            _conv(32, 64, 2),
            ResidualBlock(64, 64),
            _conv(64, 96, 2),
            _conv(96, 64),
        )
        self.mix = nn.Sequential(nn.Flatten(), nn.Linear(64 * 25, 256, bias=False), nn.BatchNorm1d(256), nn.ReLU(True))
        self.head = nn.Linear(256, TileOutput.WIDTH)

    def forward(self, patches: Tensor) -> Tensor:
        return _in_float32(self.head, self.mix(self.body(patches.permute(0, 3, 1, 2))))


class WallNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _conv(3, 16), _conv(16, 32, 2), _conv(32, 32), _conv(32, 48, 2), ResidualBlock(48, 48)
        )
        self.last = _conv(48, 64, 2)
        self.mix = nn.Sequential(nn.Flatten(), nn.Linear(64 * 16, 128, bias=False), nn.BatchNorm1d(128), nn.ReLU(True))
        self.head = nn.Linear(128, WallOutput.WIDTH)

    def forward(self, patches: Tensor) -> Tensor:
        return _in_float32(self.head, self.mix(self.last(self.body(patches.permute(0, 3, 1, 2)))))


class RoomNet(nn.Module):
    """ResNet-18 as far as the first block of its third stage, and a small decoder back to stride 4."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(3, 64, 2, 7)[:2]
        self.pool = nn.MaxPool2d(3, 2, 1)
        self.layer1 = nn.Sequential(ResidualBlock(64, 64), ResidualBlock(64, 64))
        self.layer2 = nn.Sequential(ResidualBlock(64, 128, 2), ResidualBlock(128, 128))
        self.layer3 = nn.Sequential(ResidualBlock(128, 256, 2))
        self.down3, self.down2, self.mix = _conv(256, 128, size=1), _conv(128, 64), _conv(64, 64)
        self.head = nn.Conv2d(64, RoomOutput.WIDTH, 1)
        with torch.no_grad():
            self.head.weight *= 0.2
            self.get_parameter("head.bias")[RoomOutput.KIND] = -5

    def start_from_imagenet(self) -> None:
        weights = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
        weights["conv1.weight"] = weights["conv1.weight"].flip(1)  # RGB to BGR
        self.load_state_dict(weights, strict=False)

    def freeze_stem(self) -> None:
        """Freezes the first layer. Once trained it has nothing left to learn, and it takes a tenth of each step."""
        self.conv1.requires_grad_(False)
        self.bn1.requires_grad_(False)

    def trunk(self, crops: Tensor) -> Tensor:
        stem = self.conv1(crops.permute(0, 3, 1, 2))
        # With no negative gain, both orders give the same result. Pooling first trains faster, but normalising first
        # can be folded into the convolution on export.
        folds = not self.training and bool(self.bn1.weight.min() > -1e-3)
        fine = self.layer1(self.pool(relu(self.bn1(stem))) if folds else relu(self.bn1(self.pool(stem)), True))
        middle = self.layer2(fine)
        middle = self.down2(middle + _doubled(self.down3(self.layer3(middle))))
        return fine + _doubled(middle)

    def forward(self, crops: Tensor) -> Tensor:
        return _in_float32(self.head, self.mix(self.trunk(crops))).permute(0, 2, 3, 1)


class CustomNet(RoomNet):
    """The room network, trained further on pieces of any shape. It also gives their shapes and its features."""

    def __init__(self) -> None:
        super().__init__()
        self.shape_head = nn.Conv2d(64, len(SHAPES), 1)

    def forward(self, crops: Tensor) -> Tensor:
        trunk = self.trunk(crops)
        mixed = self.mix(trunk)
        maps = [_in_float32(self.head, mixed), _in_float32(self.shape_head, mixed)]
        return torch.cat(maps if self.training else [*maps, trunk, mixed], 1).permute(0, 2, 3, 1)


def _in_float32(head: nn.Module, features: Tensor) -> Tensor:
    """Runs the head in float32, because positions need more digits than bfloat16 has."""
    with torch.autocast("cpu", enabled=False):
        return head(features.float())
