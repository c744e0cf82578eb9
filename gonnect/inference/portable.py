"""A graph in the plainest form that says the same, for runtimes that are older or smaller."""

import copy
from collections.abc import Iterable, Iterator

import numpy as np
import onnx
from onnx import helper, numpy_helper

IR_VERSION, ITS_OPSET = 8, 18  # ONNX Runtime 1.17 refuses torch's version 10.

# OpenCV reads a constant only as a tensor.
_SHORTHANDS = {
    **dict.fromkeys(("value_int", "value_ints"), np.int64),
    **dict.fromkeys(("value_float", "value_floats"), np.float32),
}


def portable(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy. Its initialisers are untouched, and so is a bot's checksum."""
    model = copy.deepcopy(model)
    if all(opset.version <= ITS_OPSET for opset in model.opset_import):
        model.ir_version = min(model.ir_version, IR_VERSION)
    for node in _with_inner(model.graph.node):
        for attribute in node.attribute:
            if node.op_type == "Constant" and attribute.name in _SHORTHANDS:
                value = np.array(helper.get_attribute_value(attribute), _SHORTHANDS[attribute.name])
                attribute.CopyFrom(helper.make_attribute("value", numpy_helper.from_array(value)))
    return model


def _with_inner(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    """Those of branches and loops too."""
    for node in nodes:
        yield node
        for attribute in node.attribute:
            yield from _with_inner(attribute.g.node)
