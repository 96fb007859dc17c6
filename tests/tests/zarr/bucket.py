"""Works on the S3 server with other tools than rankwise."""

import sys
from pathlib import Path

import numpy as np
import obstore
import zarr
from obstore.store import S3Store
from zarr.storage import ObjectStore

BUCKET = S3Store("arrays", client_options={"allow_http": True})


def key(address: str) -> str:
    return address.removeprefix("s3://arrays/")


def copy(prefix: str, *names: str) -> None:
    """Copies the array `ours` under each name to `theirs`."""
    store = ObjectStore(BUCKET)
    for name in names:
        ours = zarr.open_array(store, path=f"{key(prefix)}{name}/ours", mode="r")
        theirs = f"{key(prefix)}{name}/theirs"
        zarr.create_array(store, name=theirs, data=np.asarray(ours[...]))


def upload(folder: str, address: str) -> None:
    for path in Path(folder).rglob("*"):
        if path.is_file():
            obstore.put(BUCKET, f"{key(address)}/{path.relative_to(folder)}", path)


def download(folder: str, address: str) -> None:
    for file in obstore.list(BUCKET, key(address)).collect():
        path = Path(folder) / Path(file["path"]).relative_to(key(address))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bytes(obstore.get(BUCKET, file["path"]).bytes()))


if __name__ == "__main__":
    if sys.argv[1] == "copy":
        copy(*sys.argv[2:])
    elif sys.argv[1] == "upload":
        upload(*sys.argv[2:])
    elif sys.argv[1] == "download":
        download(*sys.argv[2:])
    else:
        obstore.delete(BUCKET, [key(address) for address in sys.argv[2:]])
