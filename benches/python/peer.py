"""Runs jobs with Pillow and NumPy for the Rust program beside this file.

Each line of the input is a job as JSON. The answer is the least CPU time of its calls,
in seconds, and the result goes to the job's output file.
"""

import json
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
MEAN = np.array([0.485, 0.456, 0.406], np.float32).reshape(3, 1, 1)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32).reshape(3, 1, 1)
# Each takes a complex tensor and a copy of it.
COMPLEX: dict[str, Callable[[Array, Array], Any]] = {
    "a.sum()": lambda a, _: a.sum(),
    "a.sum(0)": lambda a, _: a.sum(0),
    "a.sum(1)": lambda a, _: a.sum(1),
    "a[:, ::2].sum()": lambda a, _: a[:, ::2].sum(),
    "a.mean()": lambda a, _: a.mean(),
    "a.prod()": lambda a, _: a.prod(),
    "a.prod(0)": lambda a, _: a.prod(0),
    "a.cumsum(0)": lambda a, _: a.cumsum(0),
    "a.cumsum(1)": lambda a, _: a.cumsum(1),
    "a @ b": lambda a, b: a @ b,
    "a @ b.T": lambda a, b: a @ b.T,
    "a @ b[0]": lambda a, b: a @ b[0],
    "a[0] @ b": lambda a, b: a[0] @ b,
}


def model_input(frame: Array, name: str) -> Callable[[], Array]:
    # A decoder can give Pillow's own image, so the conversion to one is not timed.
    image, resample = Image.fromarray(frame), Image.Resampling[name.upper()]
    scale, shift = 1 / (255 * DEVIATION), MEAN / DEVIATION

    def run() -> Array:
        small = np.asarray(image.resize((224, 224), resample))
        planes = small.transpose(2, 0, 1).astype(np.float32, order="C")
        planes *= scale
        planes -= shift
        return planes

    return run


def prepare(job: dict[str, Any]) -> Callable[[], Array]:
    source, arguments = np.load(job["input"]), job["arguments"]
    if "complex" in arguments:
        operation, copy = COMPLEX[arguments["complex"]], source.copy()
        return lambda: operation(source, copy)
    if "filter" in arguments:
        return model_input(source, arguments["filter"])
    return lambda: np.pad(source, **arguments)


if __name__ == "__main__":
    for line in sys.stdin:
        job = json.loads(line)
        call = prepare(job)
        np.save(job["output"], call())
        timer = timeit.Timer(call, timer=time.process_time)
        print(min(timer.repeat(job["calls"], number=1)), flush=True)
