"""Writes arrays with zarr-python, and checks arrays against the `.npy` files beside them."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numcodecs  # type: ignore[import-untyped]
import numpy as np
import zarr
from numpy.typing import NDArray
from xarray.backends.zarr import FillValueCoder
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
TYPES += ["c8", "c16"]
# Only a large chunk of Blosc is decoded in part.
LARGE = (32, 80, 160)
BIG = BytesCodec(endian="big")
ROTATED = [TransposeCodec(order=(1, 2, 0))]
# Chunks of an odd number of bytes, which Fletcher's checksum treats apart.
ODD = {"dtype": "u1", "chunks": (7, 33, 75)}
CHECKSUMS = ["adler32", "crc32", "crc32c", "fletcher32", "jenkins_lookup3"]


def codec(name: str, **settings: Any) -> Options:
    return {"name": f"numcodecs.{name}", "configuration": settings}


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
    "zlib_default": {"compressors": numcodecs.Zlib(-1)},
    "zlib_none": {"compressors": numcodecs.Zlib(0)},
    "gzip_default": {"compressors": numcodecs.GZip(-1)},
    "zstd_fast": {"compressors": numcodecs.Zstd(-5)},
    "lz4": {"compressors": numcodecs.LZ4()},
    "bz2": {"compressors": numcodecs.BZ2(9)},
    "delta": {"filters": [numcodecs.Delta("<i4")], "compressors": numcodecs.Blosc()},
    "delta_narrow": {"filters": [numcodecs.Delta("<i4", "i1"), numcodecs.Shuffle(1)]},
    "delta_wraps": {"filters": [numcodecs.Delta("u1")], "dtype": "u1"},
    "delta_floats": {"filters": [numcodecs.Delta("<f8", "<f4")], "dtype": "f8"},
    "delta_fortran": {"filters": [numcodecs.Delta("<i4")], "order": "F"},
    "delta_big": {"filters": [numcodecs.Delta(">i4")], "dtype": ">i4"},
    "bitround": {"filters": [numcodecs.BitRound(7)], "dtype": "f4"},
    "crc32_end": {"filters": [numcodecs.CRC32(location="end")]},
    "crc32c_start": {"filters": [numcodecs.CRC32C(location="start")]},
    "jenkins_seeded": {"filters": [numcodecs.JenkinsLookup3(7)]},
    **{name: {"filters": [numcodecs.get_codec({"id": name})]} for name in CHECKSUMS},
    **{
        f"{name}_odd": {"compressors": numcodecs.get_codec({"id": name}), **ODD}
        for name in CHECKSUMS
    },
    "fortran": {"order": "F"},
    "plain_fortran_big": {"order": "F", "compressors": None, "dtype": ">i4"},
    "slashes": {"chunk_key_encoding": {"name": "v2", "separator": "/"}},
    "no_fill": {"fill_value": None},
    "complex_no_fill": {"dtype": "c8", "fill_value": None},
    "complex_nan": {"dtype": "c16", "fill_value": complex(np.nan, -2)},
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
    **{
        f"numcodecs_{name}": {"compressors": [codec(name)]}
        for name in [
            "blosc",
            "bz2",
            "gzip",
            "lz4",
            "shuffle",
            "zlib",
            "zstd",
            *CHECKSUMS,
        ]
    },
    "numcodecs_settings": {
        "compressors": [
            codec("blosc", cname="zstd", clevel=2, shuffle=2),
            codec("adler32", location="end"),
            codec("zlib", level=-1),
        ]
    },
    "delta": {"filters": [codec("delta", dtype="int32")]},
    "delta_narrow": {"filters": [codec("delta", dtype="<i4", astype="<i2")]},
    "bitround": {"filters": [codec("bitround", keepbits=7)], "dtype": "f8"},
    "shards_delta_lz4": {
        "shards": SHARDS,
        "filters": [codec("delta", dtype="<i4")],
        "compressors": [codec("lz4")],
    },
    "shards_lz4_whole": {
        "chunks": SHARDS,
        "serializer": ShardingCodec(chunk_shape=CHUNKS),
        "compressors": [codec("lz4")],
    },
    "big": {"serializer": BIG},
    "complex_big_plain": {"dtype": "c8", "serializer": BIG, "compressors": None},
    "complex_blosc": {"dtype": "c16", "compressors": BloscCodec(), "chunks": LARGE},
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
        limit = 2 if expected.dtype == bool else 120
        values: NDArray[Any] = random.integers(0, limit, array.shape)
        if expected.dtype.kind == "c":
            values = values + 1j * random.integers(0, 120, array.shape)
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
        group.create_array("dates", shape=(2, 2), dtype="M8[s]")
    options: Options = {"data": numbered, "chunks": (100, 128)}
    zarr.create_array(folder / "plain", compressors=None, **options)
    zarr.create_array(folder / "zstd", **options)
    zarr.create_array(folder / "blosc", compressors=BloscCodec(), **options)
    large: Options = {"data": numbered, "chunks": (100, 8192)}
    zarr.create_array(folder / "blosc_large", compressors=BloscCodec(), **large)
    for dtype in ("f2", "f4", "f8"):
        values = (np.random.default_rng(2).normal(size=1000) * 100).astype(dtype)
        np.save(folder / f"unrounded_{dtype}.npy", values)
        filters = [numcodecs.BitRound(3)]
        path = folder / f"rounded_{dtype}"
        zarr.create_array(path, data=values, filters=filters, zarr_format=2)
    turned: Any = [TransposeCodec(order=(1, 0)), codec("delta", dtype="<u2")]
    zarr.create_array(folder / "turned", shape=(2, 2), dtype="u2", filters=turned)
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


def check_missing(folder: Path) -> None:
    assert zarr.open_array(folder / "v2/z").fill_value == 1 - 2j
    stored: Any = zarr.open_array(folder / "v3/z").attrs["_FillValue"]
    assert FillValueCoder.decode(stored, "c8") == 1 - 2j


if __name__ == "__main__":
    functions = [write, write_unusual, check, check_missing]
    commands = {function.__name__: function for function in functions}
    commands[sys.argv[1]](Path(sys.argv[2]))
