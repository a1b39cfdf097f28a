"""Writing an ONNX graph as nested calls. `torch.onnx.export` takes seconds, too long for start-up."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

_MICROSOFT = "com.microsoft"


class Graph:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Add a node and give its output's name. An input is such a name, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain, _, operator = operator.rpartition(".")
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def serialize(self, inputs: dict[str, list[int | str]], outputs: dict[str, str]) -> bytes:
        """`inputs` maps names to shapes, and `outputs` maps public names to nodes. All are fp32."""
        graph = helper.make_graph(
            self._nodes + [helper.make_node("Identity", [node], [name]) for name, node in outputs.items()],
            "digitcaps",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)]
        model: bytes = helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()
        return model
