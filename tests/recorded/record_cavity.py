"""Records NumPy's lid-driven cavity flow after 25 steps, on two small grids.

The README beside this file has the command and the format.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

VISCOSITY, SWEEPS, STEPS = 0.01, 20, 25
INNER = np.s_[1:-1, 1:-1]
Field = NDArray[np.float64]


def slope(f: Field, dx: float, axis: int) -> Field:
    return np.asarray(np.gradient(f, dx, axis=axis)[INNER])


def second_differences(f: Field) -> Field:
    return np.asarray(np.diff(f, 2, axis=0)[:, 1:-1] + np.diff(f, 2, axis=1)[1:-1])


def simulate(rows: int, columns: int) -> dict[str, Field]:
    dx = 1 / (columns - 1)
    dt = min(0.2 * dx**2 / VISCOSITY, VISCOSITY)
    u, v, p = (np.zeros((rows, columns)) for _ in range(3))
    u[0, 1:-1] = 1
    for _ in range(STEPS):
        du, dv = (
            VISCOSITY * second_differences(f) / dx**2
            - u[INNER] * slope(f, dx, 1)
            - v[INNER] * slope(f, dx, 0)
            for f in (u, v)
        )
        u[INNER] += dt * du
        v[INNER] += dt * dv
        source = (slope(u, dx, 1) + slope(v, dx, 0)) / dt
        for _ in range(SWEEPS):
            residual = second_differences(p) - dx**2 * source
            p = np.pad(p[INNER] + residual / 4, 1, mode="edge")
        u[INNER] -= dt * slope(p, dx, 1)
        v[INNER] -= dt * slope(p, dx, 0)
    return {"u": u, "v": v, "p": p}


def main() -> None:
    fields: dict[str, Any] = {
        f"{name}_{rows}_{columns}": field
        for rows, columns in [(17, 13), (3, 40)]
        for name, field in simulate(rows, columns).items()
    }
    np.savez(Path(__file__).with_name("cavity.npz"), **fields)


if __name__ == "__main__":
    main()
