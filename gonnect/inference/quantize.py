"""Rewriting a float graph so that its tower runs in int8 from end to end.

Convolutions, the sums between them and their ReLUs become integer operators; pooling and heads
stay in float. This runs after every weight update, so it takes milliseconds, where ONNX Runtime's
own quantiser takes most of a second.
"""

import platform
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from gonnect.inference.runtime import Session
from gonnect.system.hardware import cpu_features

# Errors this small cost about 20 Elo, where int8's speed gains 90: scripts/studies/int8_cost.py.
MAX_POLICY_KL, MAX_VALUE_ERROR = 0.03, 0.04
_LEAST_CHANNELS = 8  # A convolution with fewer outputs is a head.


class Drift(NamedTuple):
    """How far a faster network's answers are from the exact ones, on average."""

    policy_kl: float
    value_error: float

    @property
    def acceptable(self) -> bool:
        return self.policy_kl <= MAX_POLICY_KL and self.value_error <= MAX_VALUE_ERROR


def drift(exact: list[np.ndarray], rough: list[np.ndarray], legal: np.ndarray) -> Drift:
    """Compare two [logits, values] over the legal moves."""

    def log_policy(logits: np.ndarray) -> np.ndarray:
        shifted = np.where(legal, logits, -1e9)
        shifted -= shifted.max(1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(1, keepdims=True))

    p, q = log_policy(exact[0]), log_policy(rough[0])
    kl = (np.exp(p) * (p - q) * legal).sum(1).mean()
    return Drift(float(kl), float(np.abs(exact[1] - rough[1]).mean()))


def quantize(
    model: onnx.ModelProto, planes: np.ndarray, legal: np.ndarray
) -> tuple[Session, Drift]:
    """An int8 session calibrated on most of the positions, and its drift on the others.

    On those that set its ranges it clips nothing, so they would flatter it.
    """
    rewriter = _Rewriter(model)
    names, (used, held_out) = rewriter.tensors_to_measure(), _split(planes)
    exact = Session(model, ["policy", "value", *names])
    session = Session(rewriter.rewrite(dict(zip(names, exact(planes[used])[2:], strict=True))))
    planes, legal = planes[held_out], legal[held_out]
    return session, drift(exact(planes)[:2], session(planes), legal)


def _split(planes: np.ndarray) -> tuple[list[int], list[int]]:
    """The rows of the distinct positions, of which every third is held out if there are enough."""
    rows = list({position.tobytes(): row for row, position in enumerate(planes)}.values())
    held_out = rows[1::3]
    return [row for row in rows if row not in held_out], held_out or rows


def _sums_saturate() -> bool:
    """Without VNNI, an x86 multiply-add holds the sum of two products in 16 bits."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return is_x86 and not cpu_features() & {"avx512vnni", "avxvnni"}


class _Rewriter:
    def __init__(self, model: onnx.ModelProto) -> None:
        self._model = model
        self._weights = {tensor.name: tensor for tensor in model.graph.initializer}
        self._readers = Counter(name for node in model.graph.node for name in node.input)
        self._results = dict(self._integer_steps())
        self._measured: dict[str, np.ndarray] = {}
        self._ranges: dict[str, tuple[float, float]] = {}
        self._scales: dict[str, float] = {}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def _integer_steps(self) -> Iterator[tuple[str, str]]:
        """Each step's own output, and its result: that of its ReLU, if nothing else reads it."""
        nodes = self._model.graph.node
        relus = {node.input[0]: node.output[0] for node in nodes if node.op_type == "Relu"}
        integer: set[str] = set()
        for node in nodes:
            is_sum = node.op_type == "Add" and not integer.isdisjoint(node.input)
            if self._is_tower_convolution(node) or (is_sum and self._are_activations(node)):
                output = node.output[0]
                result = relus.get(output, output) if self._readers[output] == 1 else output
                integer.add(result)
                yield output, result

    def _is_tower_convolution(self, node: onnx.NodeProto) -> bool:
        return (
            node.op_type == "Conv"
            and all(name in self._weights for name in node.input[1:] if name)
            and self._weights[node.input[1]].dims[0] >= _LEAST_CHANNELS
        )

    def _are_activations(self, node: onnx.NodeProto) -> bool:
        return self._weights.keys().isdisjoint(node.input)

    def tensors_to_measure(self) -> list[str]:
        names = set(self._results.values())
        for node in self._model.graph.node:
            if node.output[0] in self._results:
                names.update(node.input[: 1 if node.op_type == "Conv" else 2])
        return sorted(names - {"policy", "value"})

    def rewrite(self, measured: dict[str, np.ndarray]) -> onnx.ModelProto:
        self._measured = measured
        self._ranges = self._needed_ranges()
        for name, (low, high) in self._ranges.items():
            self._scales[name] = scale = (high - low) / 255
            self._constant(f"{name}:scale", np.float32(scale))
            self._constant(f"{name}:zero", np.uint8(round(-low / scale)))
        made: set[str] = set()
        for node in self._model.graph.node:
            if node.output[0] in self._results:
                self._integer_step(node, made)
            elif node.output[0] not in made:  # A fused ReLU: a zero point of 0 clips already.
                self._nodes.append(node)
        graph = self._model.graph
        return helper.make_model(
            helper.make_graph(
                self._nodes, graph.name, graph.input, [], [*graph.initializer, *self._constants]
            ),
            ir_version=self._model.ir_version,
            opset_imports=[*self._model.opset_import, helper.make_opsetid("com.microsoft", 1)],
            functions=self._model.functions,
        )

    def _needed_ranges(self) -> dict[str, tuple[float, float]]:
        """A term of a rectified sum need go no lower than the other term can make up for."""
        lows = {name: min(float(tensor.min()), 0.0) for name, tensor in self._measured.items()}
        highs = {name: max(float(tensor.max()), 1e-6) for name, tensor in self._measured.items()}
        for node in self._model.graph.node:
            is_rectified = self._results.get(node.output[0], node.output[0]) != node.output[0]
            if node.op_type == "Add" and is_rectified:
                for term, other in permutations(node.input):
                    if self._readers[term] == 1:
                        lows[term] = max(lows[term], -highs[other])
        return {name: (lows[name], highs[name]) for name in lows}

    def _integer_step(self, node: onnx.NodeProto, made: set[str]) -> None:
        result = self._results[node.output[0]]
        for name in node.input[: 1 if node.op_type == "Conv" else 2]:
            if name not in made:
                self._add("QuantizeLinear", [name, *_integer(name)[1:]], _integer(name)[0])
                made.add(name)
        output, *output_scale = _integer(result)
        if node.op_type == "Conv":
            weights, bias = self._convolution_constants(node)
            inputs = [*_integer(node.input[0]), *weights, *output_scale, *bias]
            self._add("QLinearConv", inputs, output).attribute.extend(node.attribute)
        else:
            inputs = [*_integer(node.input[0]), *_integer(node.input[1]), *output_scale]
            self._add("QLinearAdd", inputs, output).domain = "com.microsoft"
        self._add("DequantizeLinear", _integer(result), result)  # Pruned if nothing reads it.
        made.add(result)

    def _weight_limit(self, input_name: str) -> int:
        """The most that saturates no sum over two neighbouring channels. Few are large at once."""
        if not _sums_saturate():
            return 127
        inputs, (low, high) = self._measured[input_name], self._ranges[input_name]
        pairs = (inputs[:, 1:] + inputs[:, :-1]).max() if inputs.shape[1] > 1 else 2 * high
        return int(127 / max(1, (pairs - 2 * low) / (high - low)))

    def _convolution_constants(self, node: onnx.NodeProto) -> tuple[list[str], list[str]]:
        weights, *bias = (numpy_helper.to_array(self._weights[n]) for n in node.input[1:] if n)
        peaks = np.abs(weights).reshape(len(weights), -1).max(1)
        scale = np.maximum(peaks, 1e-3) / self._weight_limit(node.input[0])
        integers, scales, zeros = _integer(f"{node.output[0]}:weight")
        kernels, step = weights.reshape(*weights.shape[:2], -1), scale[:, None, None]
        rounded = round_keeping_sums(kernels / step)
        self._constant(integers, rounded.reshape(weights.shape).astype(np.int8))
        self._constant(scales, scale.astype(np.float32))
        self._constant(zeros, np.zeros(len(weights), np.int8))
        if not bias:
            return [integers, scales, zeros], []
        # After a ReLU, the weights' rounding shifts each output on average. The bias undoes it.
        errors = (rounded * step - kernels).sum(2)
        inputs = self._measured[node.input[0]].mean(0)
        means = inputs.reshape(len(inputs), -1).mean(1).reshape(-1, weights.shape[1])  # By group.
        shift = (errors * means.repeat(len(weights) // len(means), 0)).sum(1)
        units = np.rint((bias[0] - shift) / (scale * self._scales[node.input[0]])).clip(
            -(2**30), 2**30
        )
        self._constant(f"{node.output[0]}:bias", units.astype(np.int32))
        return [integers, scales, zeros], [f"{node.output[0]}:bias"]

    def _add(self, operator: str, inputs: list[str], output: str) -> onnx.NodeProto:
        self._nodes.append(helper.make_node(operator, inputs, [output]))
        return self._nodes[-1]

    def _constant(self, name: str, value: np.ndarray | np.generic) -> None:
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))


def round_keeping_sums(weights: np.ndarray) -> np.ndarray:
    """Round so that each kernel keeps its sum, since neighbouring points hold much the same."""
    kernels = weights.reshape(*weights.shape[:2], -1)
    rounded = np.rint(kernels)
    excess = np.rint((rounded - kernels).sum(2, keepdims=True))
    rank = (np.sign(excess) * (kernels - rounded)).argsort(2).argsort(2)
    return (rounded - np.sign(excess) * (rank < np.abs(excess))).reshape(weights.shape)


def _integer(name: str) -> list[str]:
    """The names of a tensor's integers, scale and zero point."""
    return [f"{name}:int", f"{name}:scale", f"{name}:zero"]
