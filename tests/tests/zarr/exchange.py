"""Writes arrays with zarr-python, and checks arrays against the `.npy` files beside them."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numcodecs  # type: ignore[import-untyped]
import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.codecs import (
    BloscCodec,
    BytesCodec,
    Crc32cCodec,
    GzipCodec,
    ShardingCodec,
    TransposeCodec,
    ZstdCodec,
)

Options = dict[str, Any]
SHAPE, CHUNKS, SHARDS = (21, 70, 150), (8, 64, 64), (16, 64, 128)
TYPES = ["?", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]
# Only a large chunk of Blosc is decoded in part.
LARGE = (32, 80, 160)
BIG = BytesCodec(endian="big")
ROTATED = [TransposeCodec(order=(1, 2, 0))]

VERSION_2: dict[str, Options] = {
    "default": {},
    "plain": {"compressors": None},
    "blosc": {"compressors": numcodecs.Blosc()},
    "blosc_zstd": {"compressors": numcodecs.Blosc("zstd", 3, 2)},
    "blosc_zlib": {"compressors": numcodecs.Blosc("zlib", 3, 0)},
    "blosc_auto": {"compressors": numcodecs.Blosc("blosclz", 3, -1)},
    "blosc_large": {"compressors": numcodecs.Blosc(), "chunks": LARGE},
    "blosc_large_fortran_big": {
        "compressors": numcodecs.Blosc(),
        "chunks": LARGE,
        "order": "F",
        "dtype": ">i4",
    },
    "zstd_checked": {"compressors": numcodecs.Zstd(3, checksum=True)},
    "gzip": {"compressors": numcodecs.GZip()},
    "zlib": {"compressors": numcodecs.Zlib()},
    "shuffle": {"filters": [numcodecs.Shuffle(4)], "compressors": numcodecs.Zlib()},
    "fortran": {"order": "F"},
    "plain_fortran_big": {"order": "F", "compressors": None, "dtype": ">i4"},
    "slashes": {"chunk_key_encoding": {"name": "v2", "separator": "/"}},
    "no_fill": {"fill_value": None},
    "nan": {"dtype": "f4", "fill_value": np.nan, "attributes": {"missing": np.nan}},
    "no_axes": {"shape": (), "chunks": ()},
    **{f"little_{name}": {"dtype": f"<{name}"} for name in TYPES},
    **{f"big_{name}": {"dtype": f">{name}"} for name in TYPES},
}
VERSION_3: dict[str, Options] = {
    "default": {"chunks": "auto", "fill_value": None},
    "plain": {"compressors": None},
    "blosc": {"compressors": BloscCodec()},
    "blosc_bits": {"compressors": BloscCodec(cname="lz4hc", shuffle="bitshuffle")},
    "gzip": {"compressors": GzipCodec()},
    "checked": {"compressors": [ZstdCodec(checksum=True), Crc32cCodec()]},
    "shuffle_zlib": {
        "compressors": [
            {"name": "numcodecs.shuffle", "configuration": {"elementsize": 4}},
            {"name": "numcodecs.zlib", "configuration": {"level": 1}},
        ]
    },
    "big": {"serializer": BIG},
    "rotated": {"filters": ROTATED},
    "dots": {"chunk_key_encoding": {"name": "default", "separator": "."}},
    "named": {"dimension_names": ["z", "y", "x"]},
    "shards": {"shards": SHARDS},
    "shards_blosc": {"shards": SHARDS, "compressors": BloscCodec()},
    "shards_blosc_large": {
        "shape": (40, 70, 150),
        "chunks": LARGE,
        "shards": (64, 80, 160),
        "compressors": BloscCodec(),
    },
    "shards_plain_rotated_big": {
        "shards": SHARDS,
        "compressors": None,
        "filters": ROTATED,
        "serializer": BIG,
    },
    "shards_index_first": {
        "shards": {"shape": SHARDS, "index_location": "start"},
    },
    "shards_compressed_whole": {
        "chunks": SHARDS,
        "serializer": ShardingCodec(chunk_shape=CHUNKS),
    },
    "shards_in_shards": {
        "chunks": SHARDS,
        "compressors": None,
        "serializer": ShardingCodec(
            chunk_shape=CHUNKS, codecs=[ShardingCodec(chunk_shape=(4, 32, 32))]
        ),
    },
    "nan": {
        "dtype": "f8",
        "fill_value": np.nan,
        "attributes": {"range": [-np.inf, np.inf], 'a "NaN\\': np.nan},
    },
    "no_axes": {"shape": (), "chunks": ()},
    "empty": {"shape": (0, 70, 150)},
    **{f"type_{name}": {"dtype": name} for name in TYPES},
}


def cases() -> Iterator[tuple[str, Options]]:
    for version, table in ((2, VERSION_2), (3, VERSION_3)):
        for name, options in table.items():
            common = {"shape": SHAPE, "chunks": CHUNKS, "dtype": "i4", "fill_value": 1}
            yield f"v{version}_{name}", {**common, "zarr_format": version, **options}


def write(folder: Path) -> None:
    """Each array is missing some chunks, and NumPy alone gives what it should hold."""
    random = np.random.default_rng(1)
    for name, options in cases():
        array = zarr.create_array(folder / f"{name}.zarr", **options)
        expected = np.full(array.shape, options["fill_value"] or 0, options["dtype"])
        written: Any = np.s_[9:, 3:] if array.ndim else ()
        values = random.integers(0, 2 if expected.dtype == bool else 120, array.shape)
        expected[written] = values[written]
        array[written] = expected[written]
        np.save(folder / f"{name}.npy", expected)


def write_unusual(folder: Path) -> None:
    numbered = np.arange(1, 200 * 256 + 1, dtype="u2").reshape(200, 256)
    for group in (
        zarr.create_group(folder / "v2", zarr_format=2),
        zarr.create_group(folder / "v3", zarr_format=3),
    ):
        group.create_array("inner/numbered", data=numbered)
        group.create_array("complex", shape=(2, 2), dtype="c8")
    options: Options = {"data": numbered, "chunks": (100, 128)}
    zarr.create_array(folder / "plain", compressors=None, **options)
    zarr.create_array(folder / "zstd", **options)
    zarr.create_array(folder / "blosc", compressors=BloscCodec(), **options)
    large: Options = {"data": numbered, "chunks": (100, 8192)}
    zarr.create_array(folder / "blosc_large", compressors=BloscCodec(), **large)
    lzma = numcodecs.LZMA()
    zarr.create_array(folder / "unknown", compressors=lzma, zarr_format=2, **options)
    first: Any = {"shape": (100, 128), "index_location": "start"}
    zarr.create_array(folder / "shards", data=numbered, chunks=(50, 64), shards=first)


def check(folder: Path) -> None:
    paths = sorted(folder.glob("*.zarr"))
    assert paths
    for path in paths:
        expected: NDArray[Any] = np.load(path.with_suffix(".npy"))
        found = np.asarray(zarr.open_array(path, mode="r")[...])
        assert found.shape == expected.shape, path
        assert found.dtype.name == expected.dtype.name, path
        np.testing.assert_array_equal(found, expected, err_msg=str(path))


if __name__ == "__main__":
    commands = {"write": write, "write_unusual": write_unusual, "check": check}
    commands[sys.argv[1]](Path(sys.argv[2]))
