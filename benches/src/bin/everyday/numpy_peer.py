"""Runs and times NumPy's entries for the program `everyday`, which starts it.

A request is a line of words, of which the first is the number of bytes that follow the
line. An answer is a run of native 64-bit floats, and the first is NumPy's version.

    array DTYPE EXTENT...               keeps the bytes as the next array
    define NAME:ARRAY:shared|copied...  keeps them as the body of the next function
    result FUNCTION                     answers with a count, and so many elements
    time FUNCTION CALLS                 answers with the seconds that the calls took
"""

import sys
import textwrap
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Function = Callable[[], ArrayLike]


def answer(numbers: ArrayLike) -> None:
    sys.stdout.buffer.write(np.asarray(numbers, dtype=np.float64).tobytes())
    sys.stdout.buffer.flush()


def define(body: str, parameters: list[str], arrays: list[Array]) -> Function:
    names, arguments = [], []
    for parameter in parameters:
        name, number, sharing = parameter.split(":")
        array = arrays[int(number)]
        names.append(name)
        arguments.append(array.copy() if sharing == "copied" else array)
    scope: dict[str, Any] = {"np": np}
    source = f"def job({', '.join(names)}):\n{textwrap.indent(body, '    ')}"
    exec(source, scope)  # noqa: S102
    return partial(scope["job"], *arguments)


def elements(function: Function, arrays: list[Array]) -> Array:
    """The result's elements, if it is dense, row-major and no view of an input."""
    result = np.asarray(function())
    if not result.flags.c_contiguous:
        sys.exit("an entry's result is not in row-major order")
    if any(np.may_share_memory(result, array) for array in arrays):
        sys.exit("an entry's result is a view of its input")
    return result.ravel()


def seconds(function: Function, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        function()
    return time.perf_counter() - start


def main() -> None:
    arrays: list[Array] = []
    functions: list[Function] = []
    answer([int(part) for part in np.__version__.split(".")[:2]])
    while line := sys.stdin.buffer.readline():
        length, request, *words = line.decode().split()
        payload = sys.stdin.buffer.read(int(length))
        if request == "array":
            extents = [int(word) for word in words[1:]]
            # The copy lies in memory that NumPy allocated, as its users' arrays do.
            arrays.append(np.frombuffer(payload, words[0]).reshape(extents).copy())
        elif request == "define":
            functions.append(define(payload.decode(), words, arrays))
        elif request == "result":
            result = elements(functions[int(words[0])], arrays)
            answer(result.size)
            answer(result)
        elif request == "time":
            answer(seconds(functions[int(words[0])], int(words[1])))
        else:
            sys.exit(f"unknown request {request!r}")


if __name__ == "__main__":
    main()
