"""Writes datasets with xarray and zarr-python, and checks them after rankwise has added to them."""

import shutil
import sys
import warnings
import zipfile
from pathlib import Path
from typing import Any, Literal

import numpy as np
import xarray as xr
import zarr
from zarr.storage import ZipStore

VERSIONS: tuple[Literal[2, 3], ...] = (2, 3)
AXES = ("time", "lat", "lon")
SST = np.arange(32, dtype="f4").reshape(2, 4, 4)
ATTRIBUTES = {"title": "Océan", "lowest": np.nan, "large": 10**30}


def ocean() -> xr.Dataset:
    """`lat` and `lon` have one extent, so only their names tell them apart."""
    packed = xr.Variable("lat", [10.0, 10.5, np.nan, 12.0])
    packed.encoding = {
        "dtype": "i2",
        "scale_factor": 0.5,
        "add_offset": 10.0,
        "_FillValue": -99,
    }
    gaps = xr.Variable("lat", [1.0, np.nan, 3.0, 4.0], encoding={"_FillValue": -9.5})
    return xr.Dataset(
        {
            "sst": (AXES, SST, {"units": "K", "highest": np.inf}),
            "packed": packed,
            "gaps": gaps,
            "count": ("lat", np.arange(4, dtype="i4")),
        },
        coords={
            "time": np.array(["2020-01-01", "2020-01-02"], "datetime64[ns]"),
            "lat": np.arange(4.0),
            "station": ("lon", np.array(["a", "bc", "d", "e"], object)),
        },
        attrs=ATTRIBUTES,
    )


def write(folder: Path) -> None:
    for version in VERSIONS:
        for name, consolidated in (("listed", False), ("consolidated", True)):
            path = folder / f"v{version}_{name}.zarr"
            options: Any = {"zarr_format": version, "consolidated": consolidated}
            ocean().to_zarr(path, **options)
            ocean()[["count"]].to_zarr(path, group="deep/er", mode="a", **options)
            group = zarr.open_group(path / "deep", use_consolidated=False)
            group.attrs["depth"] = 1
            if consolidated:
                zarr.consolidate_metadata(path)
        write_zips(folder, version)
        odd = zarr.create_group(folder / f"v{version}_odd.zarr", zarr_format=version)
        odd.create_array("dates", shape=(2,), dtype="datetime64[s]")
        odd.create_array("words", shape=(2,), dtype="U3")
        if version == 3:
            names = [None, "Y", "x"]
            odd.create_array("partly", data=SST, dimension_names=names)


def write_zips(folder: Path, version: Literal[2, 3]) -> None:
    source = folder / f"v{version}_listed.zarr"
    shutil.make_archive(str(folder / f"v{version}_deflated"), "zip", source)
    top = shutil.make_archive(
        str(folder / f"v{version}_top"), "zip", folder, source.name
    )
    with zipfile.ZipFile(top, "a") as archive:
        archive.writestr(f"__MACOSX/._{source.name}", "")
    # A zip store adds a second member of the same name for each change.
    with ZipStore(folder / f"v{version}_store.zip", mode="w") as store:
        group = zarr.create_group(store, zarr_format=version)
        array = group.create_array(
            "inner",
            shape=SST.shape,
            dtype="f4",
            chunks=(1, 2, 2),
            shards=(1, 4, 4) if version == 3 else None,
        )
        array[...] = -1
        array[...] = SST
        array.attrs["units"] = "K"


def check(folder: Path) -> None:
    for version in VERSIONS:
        for name, ways in (("listed", [False]), ("consolidated", [False, True])):
            path = folder / f"v{version}_{name}.zarr"
            for consolidated in ways:
                check_dataset(path, consolidated)
            root = zarr.open_group(path)
            assert root.metadata.zarr_format == version
            assert describe(root) == describe(
                zarr.open_group(path, use_consolidated=False)
            )


def describe(group: zarr.Group) -> dict[str, str]:
    return {
        name: repr((node.metadata.zarr_format, sorted(node.attrs.items())))
        for name, node in group.members(max_depth=None)
    }


def check_dataset(path: Path, consolidated: bool) -> None:
    found = xr.open_zarr(path, consolidated=consolidated, chunks=None)
    xr.testing.assert_identical(found[list(ocean().data_vars)], ocean())
    for name in ("none", "zstd", "blosc", "gzip"):
        assert found[name].dims == AXES
        assert found[name].attrs == {"units": "K"}
        # The first element is 0, which must not be taken for a missing one.
        np.testing.assert_array_equal(found[name], SST)
    assert found["unnamed"].dims == ("unnamed_dim_0",)
    assert found["renamed"].dims == ("Station",)
    assert found["scalar"].shape == ()
    np.testing.assert_array_equal(found["masked"], [1, np.nan, 0, 2])
    for group in ("new/inner", "deep/er"):
        inner = xr.open_zarr(path, group=group, consolidated=consolidated, chunks=None)
        assert inner["added"].dims == ("lat",)
    tree = xr.open_datatree(path, engine="zarr", consolidated=consolidated)
    assert tree["made"].attrs == {"by": "rankwise"}
    assert len(tree["many"].data_vars) == 8


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
