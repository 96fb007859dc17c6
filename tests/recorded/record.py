"""Records what NumPy and Pillow give, for the tests in tests/tests/recorded.

The README beside this file has the command and the formats.
"""

import json
import math
import random
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from PIL import Image

HERE = Path(__file__).parent
FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "bilinear": Image.Resampling.BILINEAR,
    "bicubic": Image.Resampling.BICUBIC,
    "lanczos": Image.Resampling.LANCZOS,
}
# Each is a height and a width, before and after.
RESIZES = [
    ((37, 53), (16, 16)),
    ((53, 17), (11, 13)),
    ((7, 5), (19, 23)),
    ((30, 6), (9, 20)),
    ((6, 30), (20, 9)),
    ((12, 40), (12, 17)),
    ((40, 12), (17, 12)),
    ((1, 1), (3, 4)),
    ((9, 11), (1, 1)),
    ((2, 400), (1, 300)),
    ((3, 5000), (2, 2)),
]


def noise(shape: Sequence[int], dtype: str) -> NDArray[Any]:
    """The input of every case. The Rust tests compute the same values."""
    index = np.arange(1, math.prod(shape) + 1, dtype=np.uint64)
    bits = index * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    top = (bits >> np.uint64(48)).astype(np.int64).reshape(shape)
    values = {
        "uint8": top // 256,
        "uint16": top,
        "int32": top // 4096 - 8,
        "float32": top / 32768 - 1,
    }
    return np.asarray(values[dtype], dtype)


def resized(
    image: NDArray[Any], size: tuple[int, int], resample: Image.Resampling
) -> NDArray[Any]:
    """Resizes each channel of an HWC array as an image of its own."""
    # Pillow's mode I;16 has other positions for NEAREST than all its other modes.
    exact = image.dtype == np.uint16 and resample == Image.Resampling.NEAREST
    planes = np.moveaxis(image.astype(np.int32) if exact else image, -1, 0)
    results = [Image.fromarray(plane).resize(size[::-1], resample) for plane in planes]
    return np.stack([np.asarray(plane) for plane in results], -1).astype(image.dtype)


def record_resizes() -> None:
    cases: dict[str, Any] = {}
    for dtype, channels in [("uint8", 3), ("uint16", 1), ("float32", 1)]:
        for name, resample in FILTERS.items():
            for (height, width), size in RESIZES:
                image = noise((height, width, channels), dtype)
                key = f"{dtype} {name} {height} {width}"
                cases[key] = resized(image, size, resample)
    np.savez_compressed(HERE / "resize.npz", **cases)


def record_resnet() -> None:
    """Follows the steps of transformers' ConvNextImageProcessor."""
    path = hf_hub_download("microsoft/resnet-50", "preprocessor_config.json")
    shutil.copyfile(path, HERE / "resnet-50.json")
    config = json.loads(Path(path).read_text())
    side = config["size"]
    short = int(side / config["crop_pct"])
    cases: dict[str, Any] = {}
    for height, width in [(480, 640), (501, 333), (100, 150)]:
        photo = Image.fromarray(noise((height, width, 3), "uint8"))
        long = int(short * max(height, width) / min(height, width))
        photo = photo.resize(
            (long, short) if width > height else (short, long), config["resample"]
        )
        top, left = (photo.height - side) // 2, (photo.width - side) // 2
        pixels = np.asarray(photo)[top : top + side, left : left + side] / 255
        normalized = (pixels - config["image_mean"]) / config["image_std"]
        sample = normalized.transpose(2, 0, 1)[:, ::6, 1::6]
        cases[f"{height} {width}"] = sample.astype(np.float32)
    np.savez_compressed(HERE / "resnet-50.npz", **cases)


def random_mode(dice: random.Random, dtype: str) -> dict[str, Any]:
    """The arguments of np.pad for one axis."""
    low = 0 if dtype == "uint8" else -8
    values = [dice.randint(low, 9), dice.randint(low, 9)]
    lengths = dice.choice([None, [dice.randint(1, 6), dice.randint(1, 6)]])
    modes: list[dict[str, Any]] = [
        {"mode": "constant", "constant_values": values[0]},
        {"mode": dice.choice(["edge", "wrap", "reflect", "symmetric"])},
        {"mode": "maximum", "stat_length": lengths},
        {"mode": "minimum", "stat_length": lengths},
        {"mode": "mean", "stat_length": lengths},
        {"mode": "median", "stat_length": lengths},
        {"mode": "linear_ramp", "end_values": values},
        {"mode": "reflect", "reflect_type": "odd"},
        {"mode": "symmetric", "reflect_type": "odd"},
    ]
    return dice.choice(modes)


def padded(
    array: NDArray[Any], widths: list[list[int]], modes: list[dict[str, Any]]
) -> NDArray[Any]:
    """One call of np.pad for a single mode, and otherwise one for each axis."""
    calls = [(widths, modes[0])]
    if len(modes) > 1:
        calls = [
            ([pair if k == axis else [0, 0] for k, pair in enumerate(widths)], mode)
            for axis, mode in enumerate(modes)
        ]
    for pairs, mode in calls:
        array = np.pad(array, np.array(pairs), **mode)
    return array


def record_pads() -> None:
    dice = random.Random(0)
    lines: list[str] = []
    while len(lines) < 450:
        dtype = dice.choice(["uint8", "int32", "int32", "float32"])
        rank = dice.choice([1, 2, 2, 3])
        shape = [dice.randint(1, 6) for _ in range(rank)]
        most = {1: 30, 2: 7, 3: 2}[rank]
        widths = [[dice.randint(0, most), dice.randint(0, most)] for _ in shape]
        modes = [random_mode(dice, dtype) for _ in range(dice.choice([1, rank]))]
        out = padded(noise(shape, dtype), widths, modes)
        if out.size <= (60 if dtype == "float32" else 130):
            case = {"dtype": dtype, "shape": shape, "widths": widths, "modes": modes}
            case["out"] = [round(value, 6) for value in out.ravel().tolist()]
            lines.append(json.dumps(case, separators=(",", ":")) + "\n")
    (HERE / "pad.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    record_resizes()
    record_resnet()
    record_pads()
