"""Makes the arrays, and reads them with zarr-python and tensorstore, for the program in `src`.

Each line of the input names a peer and a slice. The answer is the seconds that the read took, and
a fingerprint of its result.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numcodecs  # type: ignore[import-untyped]
import numpy as np
import tensorstore
import zarr
from numpy.typing import NDArray
from zarr.codecs import GzipCodec

Voxels = NDArray[np.uint16]
SIDE = 1024
FORMATS: dict[str, dict[str, Any]] = {
    "zstd": {},
    "shards": {"chunks": (64, 64, 64), "shards": (64, 512, 512)},
    "blosc": {"zarr_format": 2, "compressors": numcodecs.Blosc()},
    "fortran": {"zarr_format": 2, "order": "F"},
    "gzip": {"compressors": GzipCodec(level=1)},
    "plain": {"compressors": None},
}


def make(path: Path) -> None:
    """A slope with noise, which compresses to about half, as a microscope's voxels do."""
    options = {"chunks": (64, 128, 128), **FORMATS[path.name]}
    array = zarr.create_array(path, shape=(SIDE,) * 3, dtype="u2", **options)
    noise = np.random.default_rng(1).integers(0, 32, (64, SIDE, SIDE), np.uint16)
    slope = np.add.outer(np.arange(SIDE), np.arange(SIDE)).astype(np.uint16) // 8
    for z in range(0, SIDE, 64):
        array[z : z + 64] = noise + slope + z


def enlarge(path: Path, larger: Path) -> None:
    """An array of version 3 that repeats the chunks of another ten times, through links."""
    metadata = json.loads((path / "zarr.json").read_text())
    metadata["shape"][0] *= 10
    (larger / "c").mkdir(parents=True)
    (larger / "zarr.json").write_text(json.dumps(metadata))
    for row in range(10 * SIDE // 64):
        (larger / f"c/{row}").symlink_to(path.resolve() / f"c/{row % (SIDE // 64)}")


def parse(text: str) -> list[range]:
    """The positions that a slice selects on each axis."""
    bounds = (item.split(":") for item in text.split(", "))
    items = (slice(*(int(n) if n else None for n in item)) for item in bounds)
    return [range(SIDE)[item] for item in items]


def read_with_tensorstore(store: Any, runs: list[range]) -> Voxels:
    """Each bound is given, because tensorstore reads an open one differently from NumPy."""
    key = tuple(slice(run.start, run.stop, run.step) for run in runs)
    voxels: Voxels = store[key].read().result()
    return voxels


def read_with_zarr(array: Any, runs: list[range]) -> Voxels:
    """zarr-python takes no negative step, so this reads forwards and reverses a view."""
    forwards = tuple(slice(min(run), max(run) + 1, abs(run.step)) for run in runs)
    reversed_axes = tuple(axis for axis, run in enumerate(runs) if run.step < 0)
    voxels: Voxels = array[forwards]
    return np.flip(voxels, reversed_axes)


def fingerprint(voxels: Voxels) -> int:
    sample = voxels.flat[::1009].astype(np.uint64)
    return int(sample @ np.arange(1, len(sample) + 1, dtype=np.uint64))


def serve(place: str, threads: int) -> None:
    """Only tensorstore reads from an address, and it keeps its 32 requests in flight."""
    zarr.config.set({"threading.max_workers": threads})
    is_remote = place.startswith("http://")
    array = None if is_remote else zarr.open_array(place, mode="r")
    is_version_3 = array is None or array.metadata.zarr_format == 3
    limit = {"limit": threads}
    specification = {
        "driver": "zarr3" if is_version_3 else "zarr",
        "kvstore": place if is_remote else {"driver": "file", "path": place},
        "context": {"data_copy_concurrency": limit, "file_io_concurrency": limit},
    }
    store = tensorstore.open(specification, read=True).result()
    for line in sys.stdin:
        peer, text = line.strip().split(" ", 1)
        runs, start = parse(text), time.perf_counter()
        if peer == "tensorstore":
            voxels = read_with_tensorstore(store, runs)
        else:
            voxels = read_with_zarr(array, runs)
        print(time.perf_counter() - start, fingerprint(voxels), flush=True)
        del voxels


if __name__ == "__main__":
    command, place = sys.argv[1], Path(sys.argv[2])
    if command == "make":
        make(place)
    elif command == "enlarge":
        enlarge(place, Path(sys.argv[3]))
    else:
        serve(sys.argv[2], int(sys.argv[3]))
