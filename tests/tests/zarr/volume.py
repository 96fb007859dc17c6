"""Makes an input for the example `volume`, and checks its output against NumPy."""

import os
import sys

import numpy as np
import zarr
from numpy.lib.stride_tricks import sliding_window_view
from obstore.store import S3Store
from zarr.storage import ObjectStore, StoreLike


def store(place: str) -> StoreLike:
    if not place.startswith("s3://"):
        return place
    bucket = S3Store.from_url(
        place,
        endpoint=os.environ["AWS_ENDPOINT_URL"],
        access_key_id=os.environ["AWS_ACCESS_KEY_ID"],
        secret_access_key=os.environ["AWS_SECRET_ACCESS_KEY"],
        client_options={"allow_http": True},
    )
    return ObjectStore(bucket)


def make(place: str, dtype: str, layout: str) -> None:
    # No extent is a multiple of a chunk's, and no voxel is 0.
    voxels = np.random.default_rng(1).integers(1, 60_000, (45, 70, 90)).astype(dtype)
    shards = (8, 16, 32) if layout == "sharded" else None
    zarr.create_array(store(place), data=voxels, chunks=(8, 16, 16), shards=shards)


def check(source: str, result: str, radius: str) -> None:
    voxels = np.asarray(zarr.open_array(store(source), mode="r"))
    padded = np.pad(voxels, int(radius), mode="reflect")
    cubes = sliding_window_view(padded, (2 * int(radius) + 1,) * 3)
    found = np.asarray(zarr.open_array(store(result), mode="r"))
    np.testing.assert_array_equal(found, cubes.max(axis=(3, 4, 5)), strict=True)


if __name__ == "__main__":
    command = make if sys.argv[1] == "make" else check
    command(*sys.argv[2:])
