"""Writes `model.onnx` beside the `model.safetensors` of a ResNet-18, in the folder that is given.

The model takes one image of 224 by 224. ONNX Runtime folds the batch normalizations by itself.
"""

import sys
from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file


def main() -> None:
    folder = Path(sys.argv[1])
    weights = load_file(folder / "model.safetensors")
    nodes: list[onnx.NodeProto] = []

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def convolve(x: str, conv: str, norm: str, step: int) -> str:
        margin = weights[f"{conv}.weight"].shape[-1] // 2
        x = node("Conv", x, f"{conv}.weight", pads=[margin] * 4, strides=[step] * 2)
        parts = ["weight", "bias", "running_mean", "running_var"]
        return node("BatchNormalization", x, *(f"{norm}.{part}" for part in parts))

    x = node("Relu", convolve("image", "conv1", "bn1", 2))
    x = node("MaxPool", x, kernel_shape=[3, 3], pads=[1] * 4, strides=[2, 2])
    for block in [
        f"layer{layer}.{number}" for layer in range(1, 5) for number in range(2)
    ]:
        step = 2 if f"{block}.downsample.0.weight" in weights else 1
        y = node("Relu", convolve(x, f"{block}.conv1", f"{block}.bn1", step))
        y = convolve(y, f"{block}.conv2", f"{block}.bn2", 1)
        if step == 2:
            x = convolve(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = node("Relu", node("Add", y, x))
    x = node("Flatten", node("GlobalAveragePool", x))
    x = node("Gemm", x, "fc.weight", "fc.bias", transB=1)

    used = sorted({name for each in nodes for name in each.input} & weights.keys())
    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, 224, 224])],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, [1, 1000])],
        [numpy_helper.from_array(weights[name], name) for name in used],
    )
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8
    )
    onnx.save(model, folder / "model.onnx")


if __name__ == "__main__":
    main()
