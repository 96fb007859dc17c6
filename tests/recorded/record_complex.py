"""Records what NumPy gives for complex numbers, and for the example `spectrum`.

The README beside this file has the command and the format.
"""

from pathlib import Path
from typing import Any

import numpy as np

Arrays = dict[str, Any]


def operations(dtype: str) -> Arrays:
    random = np.random.default_rng(0)
    x, y = (
        (random.normal(size=shape) + 1j * random.normal(size=shape)).astype(dtype)
        for shape in [(3, 34), (34, 12)]
    )
    special = np.array([[np.inf, 1j], [complex(2, np.nan), 3], [1 + 1j, -1]], dtype)
    arrays: Arrays = {
        "x": x,
        "y": y,
        "x_big_fortran": np.asfortranarray(x.astype(f">{dtype}")),
        "matmul": x @ y,
        "matvec": x @ y[:, 0],
        "vecmat": x[0] @ y,
        "einsum": np.einsum("ik,kj,ik->j", x, y, x),
        "special": special,
        "special_sum": special.sum(1),
        "special_cumsum": special.cumsum(1),
    }
    for name in ["sum", "mean", "prod"]:
        arrays[name] = getattr(x, name)()
    for name in ["sum", "mean", "prod", "cumsum"]:
        arrays |= {f"{name}_{axis}": getattr(x, name)(axis) for axis in (0, 1)}
    return {f"{name}_{dtype}": array for name, array in arrays.items()}


def blur(height: int, width: int, radius: float = 0.8) -> Arrays:
    photo = np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8)
    spectrum = np.fft.fft2(photo, axes=(0, 1))
    squares = np.fft.fftfreq(height)[:, None] ** 2 + np.fft.fftfreq(width) ** 2
    gains = np.exp(-2 * (np.pi * radius) ** 2 * squares)[..., None]
    blurred = np.fft.ifft2(spectrum * gains, axes=(0, 1)).real
    arrays = {
        "photo": photo,
        "red_spectrum": spectrum[..., 0].astype("c8"),
        "blurred": blurred.clip(0, 255).astype("f4"),
    }
    return {f"{name}_{height}_{width}": array for name, array in arrays.items()}


def main() -> None:
    folder = Path(__file__).parent
    np.savez(folder / "complex.npz", **operations("c8"), **operations("c16"))
    np.savez(folder / "spectrum.npz", **blur(13, 20), **blur(16, 7), **blur(1, 5))


if __name__ == "__main__":
    main()
