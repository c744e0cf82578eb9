"""Running a bot's graph on a CPU, with ONNX Runtime."""

import os
from collections.abc import Callable, Sequence

import numpy as np
import onnx

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import.
import onnxruntime

onnxruntime.disable_telemetry_events()

PLAY_OUTPUTS = ("policy", "value")


class Session:
    """A graph cut down to some of its tensors. Each call runs on its caller's thread alone."""

    def __init__(self, model: onnx.ModelProto, outputs: Sequence[str] = PLAY_OUTPUTS) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._outputs = list(outputs)
        self._session = onnxruntime.InferenceSession(
            _pruned(model, outputs).SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def __call__(self, planes: np.ndarray) -> list[np.ndarray]:
        return self._session.run(self._outputs, {"planes": planes})


class OnnxEvaluator:
    """An `Evaluator` on a session, which many may share."""

    def __init__(
        self, session: Callable[[np.ndarray], list[np.ndarray]], shape: tuple[int, ...]
    ) -> None:
        self._session = session
        self.planes = np.zeros(shape, np.uint8)
        self._count = 0

    def submit(self, count: int) -> None:
        self._count = count

    def wait(self) -> tuple[np.ndarray, np.ndarray]:
        logits, values = self._session(self.planes[: max(self._count, 1)])
        return logits, values


def _pruned(model: onnx.ModelProto, outputs: Sequence[str]) -> onnx.ModelProto:
    needed, nodes = set(outputs), []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output):
            needed.update(node.input)
            nodes.append(node)
    graph = onnx.helper.make_graph(
        nodes[::-1],
        model.graph.name,
        model.graph.input,
        [onnx.ValueInfoProto(name=name) for name in outputs],
        [tensor for tensor in model.graph.initializer if tensor.name in needed],
    )
    return onnx.helper.make_model(
        graph,
        ir_version=model.ir_version,
        opset_imports=model.opset_import,
        functions=model.functions,
    )
