"""Records NumPy's logits by a small seeded ResNet, and by timm/resnet18.a1_in1k.

The README beside this file has the command and the format.
"""

from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image
from safetensors.numpy import load_file, save_file

Array = NDArray[Any]
Weights = dict[str, Array]
CHANNELS, CLASSES = [4, 6, 9, 10], 7


def seeded_weights() -> Weights:
    dice = np.random.default_rng(0)
    weights = {
        "fc.weight": dice.normal(0, 0.5, (CLASSES, CHANNELS[-1])),
        "fc.bias": dice.normal(0, 0.5, CLASSES),
    }

    def add(conv: str, norm: str, inputs: int, outputs: int, size: int) -> None:
        spread = (inputs * size * size) ** -0.5
        weights[f"{conv}.weight"] = dice.normal(
            0, spread, (outputs, inputs, size, size)
        )
        for name in ["weight", "running_var"]:
            weights[f"{norm}.{name}"] = dice.uniform(0.5, 1.5, outputs)
        for name in ["bias", "running_mean"]:
            weights[f"{norm}.{name}"] = dice.normal(0, 0.3, outputs)

    inputs = CHANNELS[0]
    add("conv1", "bn1", 3, inputs, 7)
    for layer, outputs in enumerate(CHANNELS, 1):
        for block in [f"layer{layer}.0", f"layer{layer}.1"]:
            add(f"{block}.conv1", f"{block}.bn1", inputs, outputs, 3)
            add(f"{block}.conv2", f"{block}.bn2", outputs, outputs, 3)
            if inputs != outputs:
                add(
                    f"{block}.downsample.0", f"{block}.downsample.1", inputs, outputs, 1
                )
            inputs = outputs
    return {name: value.astype(np.float32) for name, value in weights.items()}


def windows(x: Array, size: int, step: int, border: float) -> Array:
    margin = (size // 2, size // 2)
    padded = np.pad(x, [(0, 0), margin, margin], constant_values=border)
    # NumPy's stubs do not know that `axis` may be a tuple.
    axes: Any = (1, 2)
    return np.asarray(
        sliding_window_view(padded, (size, size), axes)[:, ::step, ::step]
    )


def convolve(weights: Weights, conv: str, norm: str, x: Array, step: int) -> Array:
    filters = weights[f"{conv}.weight"]
    y = np.tensordot(
        filters, windows(x, filters.shape[-1], step, 0), ([1, 2, 3], [0, 3, 4])
    )
    scale, bias, mean, variance = (
        weights[f"{norm}.{name}"].astype(np.float64)[:, None, None]
        for name in ["weight", "bias", "running_mean", "running_var"]
    )
    return np.asarray((y - mean) / np.sqrt(variance + 1e-5) * scale + bias)


def logits(weights: Weights, image: Array) -> Array:
    """The score of each class, in float64."""
    x = np.maximum(convolve(weights, "conv1", "bn1", image.astype(np.float64), 2), 0)
    x = windows(x, 3, 2, -np.inf).max((3, 4))
    for block in [
        f"layer{layer}.{number}" for layer in range(1, 5) for number in range(2)
    ]:
        step = 2 if f"{block}.downsample.0.weight" in weights else 1
        y = np.maximum(convolve(weights, f"{block}.conv1", f"{block}.bn1", x, step), 0)
        y = convolve(weights, f"{block}.conv2", f"{block}.bn2", y, 1)
        if step == 2:
            x = convolve(
                weights, f"{block}.downsample.0", f"{block}.downsample.1", x, 2
            )
        x = np.maximum(x + y, 0)
    return np.asarray(weights["fc.weight"] @ x.mean((1, 2)) + weights["fc.bias"])


def stripes(height: int, width: int) -> Array:
    """A photo of rows, columns and channels, which the tests make in the same way."""
    y, x, channel = np.indices((height, width, 3))
    return np.asarray((y * (channel + 1) + x * x // 97 + 60 * channel) % 256, np.uint8)


def normalized(photo: Array) -> Array:
    levels = (photo / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return np.asarray(levels.transpose(2, 0, 1))


def main() -> None:
    here = Path(__file__).parent
    small = seeded_weights()
    cases = {
        f"logits {height} {width}": logits(
            small, stripes(height, width).transpose(2, 0, 1) / 256
        )
        for height, width in [(64, 64), (75, 130), (1, 2)]
    }
    save_file(small | cases, here / "classifier.safetensors")

    real = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
    scaled = Image.fromarray(stripes(600, 450)).resize(
        (235, 313), Image.Resampling.BICUBIC
    )
    answers = {
        "input": logits(real, stripes(224, 224).transpose(2, 0, 1) / 256),
        "photo": logits(real, normalized(np.asarray(scaled)[44:268, 5:229])),
    }
    save_file(answers, here / "resnet18.safetensors")


if __name__ == "__main__":
    main()
