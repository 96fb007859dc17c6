"""Records NumPy's answers for the operations along an axis.

The README beside this file has the command and the format.
"""

import json
import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHAPES = [(1,), (70,), (0,), (3, 0), (0, 2, 3), (2, 37), (19, 3), (2, 1, 4), (3, 4, 2)]
QUANTILES = [0, 0.3, 0.5, 0.95, 1]
SPECIAL = [math.nan, math.inf, -math.inf, -0.0]


def listed(array: Any) -> dict[str, Any]:
    """JSON has no number for NaN or infinity, so those are text."""
    elements = np.asarray(array, np.float64).ravel().tolist()
    data = [float(f"{x:.9g}") if math.isfinite(x) else str(x) for x in elements]
    return {"shape": np.shape(array), "data": data}


def sample(
    dice: np.random.Generator, shape: tuple[int, ...], kind: str
) -> NDArray[Any]:
    """Few distinct values, so that there are ties. Most are 1, so that products stay small."""
    if kind == "uint8":
        return dice.choice([0, 1, 1, 1, 1, 1, 2, 200], shape).astype(kind)
    values = dice.choice([-3, -1, -1, 0, 1, 1, 1, 2], shape)
    if kind == "int32":
        return values.astype(kind)
    floats: NDArray[Any] = (values * 0.75).astype(np.float32)
    if kind == "special":
        places = dice.random(shape) < 0.15
        floats[places] = dice.choice(SPECIAL, places.sum())
    return floats


def quantiles(x: NDArray[Any], axis: int | None) -> Any:
    """NumPy refuses an empty lane, and often gives NaN beside an infinite element.

    So a huge float stands in for infinity, and an empty lane gives NaN as its mean does.
    """
    if x.size == 0:
        return [np.mean(x, axis)] * len(QUANTILES)
    found = np.quantile(np.clip(x, -1e300, 1e300), QUANTILES, axis)
    return np.where(abs(found) > 1e200, found * math.inf, found)


def answers(x: NDArray[Any], axis: int) -> dict[str, Any]:
    wide = x.astype(np.float64)
    k = (x.shape[axis] + 2) // 3
    # A stable sort of the reversed lane, reversed again, has the earlier of two equal ones first.
    backwards = np.argsort(np.flip(x, axis), axis, kind="stable")
    top = np.take(x.shape[axis] - 1 - np.flip(backwards, axis), np.arange(k), axis)
    results = {
        "var": np.var(wide, axis),
        "sample var": np.var(wide, axis, ddof=1),
        "product": np.prod(wide, axis),
        "any": np.any(x, axis),
        "all": np.all(x, axis),
        "cumsum": np.cumsum(wide, axis),
        "cumprod": np.cumprod(wide, axis),
        "std": np.std(wide, axis, ddof=1),
        "median": np.median(wide, axis) if x.size else np.mean(wide, axis),
        "quantiles": quantiles(wide, axis),
        "whole statistics": [np.std(wide), np.median(wide), *quantiles(wide, None)],
        "unique": np.unique(wide, return_counts=True),
        "maximum": np.maximum(x, np.flip(x, axis)),
        "minimum": np.minimum(x, np.flip(x, axis)),
        "clamp": np.clip(np.abs(x), 1, 2),
        "sort": np.sort(x, axis),
        "argsort": np.argsort(x, axis, kind="stable"),
        "top positions": top,
        "top values": np.take_along_axis(x, top, axis),
        "nonzero": np.argwhere(x),
        "whole": [np.var(wide), np.prod(wide), np.any(x), np.all(x)],
    }
    if x.dtype == np.float32:
        shifted = wide - np.max(wide, axis, keepdims=True, initial=-math.inf)
        total = np.sum(np.exp(shifted), axis, keepdims=True)
        results["sin, cos, sqrt"] = [np.sin(wide), np.cos(wide), np.sqrt(wide)]
        results["softmax"] = np.exp(shifted) / total
        results["log_softmax"] = shifted - np.log(total)
    return {name: listed(result) for name, result in results.items()}


def main() -> None:
    # NumPy warns of each NaN that it makes.
    warnings.simplefilter("ignore")
    dice = np.random.default_rng(0)
    lines: list[str] = []
    for kind in ["uint8", "int32", "float32", "special"]:
        for shape in SHAPES:
            for axis in range(len(shape)):
                x = sample(dice, shape, kind)
                case = {"dtype": x.dtype.name, "axis": axis, "x": listed(x)}
                case |= answers(x, axis)
                lines.append(json.dumps(case, separators=(",", ":")) + "\n")
    (Path(__file__).parent / "everyday.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
