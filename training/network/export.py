"""Between a torch network and the ONNX graph of a bot."""

import copy
import hashlib
import inspect
import logging
import warnings
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from onnx import numpy_helper
from platformdirs import user_cache_path
from torch import Tensor, nn

from gonnect.errors import BadInput
from gonnect.files import write_atomically
from gonnect.games import Game
from gonnect.games.contract import ON

from ...models.abilities import abilities_of

_PREFIX = "network."


class Playable(nn.Module):
    """A network as a bot presents it: bytes in; policy logits, value and any aids out."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, planes: Tensor) -> dict[str, Tensor]:
        prediction = self.network(planes.float() / ON)
        outputs = {"policy": prediction.policy, "value": prediction.value.float().tanh()}
        if prediction.ownership is not None:
            outputs["ownership"] = prediction.ownership.tanh()
        if prediction.reply is not None:
            outputs["reply"] = prediction.reply
        return outputs


class Exporter:
    """Traces a network once, which takes seconds, and from then on only swaps the weights."""

    def __init__(self, network: nn.Module, game: Game, plane_count: int) -> None:
        trace = _cached_trace if abilities_of(network).is_static else _trace
        self._template = trace(network, game, plane_count)

    def graph(self, network: nn.Module) -> onnx.ModelProto:
        model = copy.deepcopy(self._template)
        model.graph.initializer.extend(
            numpy_helper.from_array(tensor.detach().cpu().contiguous().numpy(), name)
            for name, tensor in network.state_dict().items()
        )
        return model


def restore(network: nn.Module, model: onnx.ModelProto) -> None:
    """Load a bot's weights into a network of its architecture."""
    network.load_state_dict(stored_weights(network, model))


def stored_weights(network: nn.Module, model: onnx.ModelProto) -> dict[str, Tensor]:
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    weights = {}
    for name, tensor in network.state_dict().items():
        if name not in stored or tuple(stored[name].dims) != tensor.shape:
            raise BadInput(f"the bot has no tensor {name} of shape {list(tensor.shape)}")
        weights[name] = torch.from_numpy(numpy_helper.to_array(stored[name]).copy())
    return weights


def _cached_trace(network: nn.Module, game: Game, plane_count: int) -> onnx.ModelProto:
    sources = (Path(file).read_bytes() for file in (__file__, inspect.getfile(type(network))))
    key = repr((*sources, network, torch.__version__, version("onnxscript")))
    path = user_cache_path("gonnect") / "graphs" / hashlib.sha256(key.encode()).hexdigest()
    with suppress(OSError, DecodeError):
        if (model := onnx.load_model_from_string(path.read_bytes())).opset_import:
            return model
    model = _trace(network, game, plane_count)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, model.SerializeToString())
    return model


def _trace(network: nn.Module, game: Game, plane_count: int) -> onnx.ModelProto:
    playable = Playable(copy.deepcopy(network).cpu().float()).eval()
    # Distinct sizes above 1, so that the tracer takes none for a constant or for another.
    example = torch.full((2, plane_count, game.shape[0] + 2, game.shape[1] + 2), ON).byte()
    free = torch.export.Dim.AUTO
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            playable,
            (example,),
            input_names=["planes"],
            output_names=list(playable(example)),
            dynamic_shapes=({0: free, 2: free, 3: free},),
            opset_version=18,
            dynamo=True,
            optimize=False,  # It would fold weights together, and lose their names.
            external_data=False,
            verbose=False,
        )
    assert program is not None
    return _tidied(program.model_proto, set(network.state_dict()))


def _tidied(model: onnx.ModelProto, weights: set[str]) -> onnx.ModelProto:
    """Drop the weights and the tracer's notes, which hold file paths, and give plain names."""
    graph = model.graph
    renamed = {_PREFIX + name: name for name in weights}
    constants = [tensor for tensor in graph.initializer if tensor.name not in renamed]
    graph.ClearField("initializer")
    graph.initializer.extend(constants)
    graph.ClearField("value_info")
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        part.ClearField("metadata_props")
    axes = {"planes": {2: "rows", 3: "columns"}, "ownership": {2: "points"}, "value": {}}
    for port in (*graph.input, *graph.output):
        for axis, name in ({0: "batch"} | axes.get(port.name, {1: "moves"})).items():
            port.type.tensor_type.shape.dim[axis].dim_param = name
    return model
