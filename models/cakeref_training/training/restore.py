"""Turns shipped weights back into a network that can be trained, so that training need not start again."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

Norm: TypeAlias = nn.BatchNorm1d | nn.BatchNorm2d
TRAINED_WEIGHT_SIZE = 0.17  # the typical size of hidden weights after training, which the learning rate assumes


def _constants(graph: onnx.GraphProto) -> dict[str, Tensor]:
    values = {value.name: to_array(value).astype(np.float32) for value in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in values:
            steps, scale, zero = (values[name] for name in node.input)
            values[node.output[0]] = ((steps.T - zero) * scale).T
    return {name: torch.tensor(value) for name, value in values.items()}


def _module_name(node: onnx.NodeProto) -> str:
    """From `/layer2/layer2.0/conv1/Conv` to `layer2.0.conv1`."""
    names: list[str] = []
    for scope in node.name.split("/")[1:-1]:
        if names and scope.startswith(names[-1] + "."):
            names.pop()
        names.append(scope)
    return ".".join(names)


def _normalised_layers(network: nn.Module) -> Iterator[tuple[nn.Module, Norm]]:
    layers = [module for module in network.modules() if isinstance(module, nn.Conv2d | nn.Linear | Norm)]
    return ((layer, norm) for layer, norm in zip(layers, layers[1:], strict=False) if isinstance(norm, Norm))


def _load(network: nn.Module, graph: onnx.GraphProto) -> None:
    constants, norms = _constants(graph), dict(_normalised_layers(network))
    for node in graph.node:
        if node.op_type not in ("Conv", "Gemm", "MatMul", "BatchNormalization"):
            continue
        layer, (weight, *rest) = network.get_submodule(_module_name(node)), (constants[n] for n in node.input[1:])
        layer.weight.copy_(weight.T if node.op_type == "MatMul" else weight)
        # Exporting folds most normalisations into the layer before, which then has their bias.
        holder = norms.get(layer, layer)
        for name, value in zip(("bias", "running_mean", "running_var"), rest, strict=False):
            getattr(holder, name).copy_(value)


def _unfold(network: nn.Module, batches: Iterable[Tensor]) -> None:
    """Gives each normalisation the statistics of its input, without changing what the network computes."""
    pairs = list(_normalised_layers(network))
    seen: dict[nn.Module, list[Tensor]] = {norm: [] for _, norm in pairs}

    def note(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        channels = inputs[0].transpose(0, 1).flatten(1)
        seen[norm].append(torch.stack([channels.mean(1), channels.var(1)]))

    hooks = [norm.register_forward_pre_hook(note) for _, norm in pairs]
    for batch in batches:
        network(batch)
    for hook in hooks:
        hook.remove()
    for layer, norm in pairs:
        mean, variance = torch.stack(seen[norm]).mean(0)
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        stretch = TRAINED_WEIGHT_SIZE / layer.weight.flatten(1).square().mean(1).sqrt().clamp(min=1e-4)
        layer.weight *= stretch.view(-1, *[1] * (layer.weight.ndim - 1))
        norm.bias += gain * (mean - norm.running_mean)
        norm.running_mean, norm.running_var = mean * stretch, variance * stretch**2
        norm.weight.copy_(gain / stretch * (norm.running_var + norm.eps).sqrt())


@torch.no_grad()
def restore(network: nn.Module, weights: Path, batches: Iterable[Tensor]) -> None:
    """Loads `weights` into a newly made `network`. `batches` are a few typical inputs."""
    network.eval()
    _load(network, onnx.load(weights).graph)
    _unfold(network, batches)
    network.train()
