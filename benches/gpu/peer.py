"""Runs the jobs of the Rust program beside this file with PyTorch, in eager mode.

The arguments are `card` or `cpu`, and a folder. The first line of the output names the
device. Each line of the input has a job's name and a batch size, and `in.npy` in the
folder has one item of the batch. The answer is the time of one call in seconds, and
`out.npy` gets the last item of the result.
"""

import sys
import timeit
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch  # type: ignore[import-not-found, unused-ignore]
from torch import Tensor  # type: ignore[import-not-found, unused-ignore]
from torch.nn.functional import pad  # type: ignore[import-not-found, unused-ignore]

# These have the meanings and the values that they have in `src/timer.rs`.
CALLS, ROUNDS = 100, 5

MEAN = (103.53, 116.28, 123.675)
DEVIATION = (57.375, 57.12, 58.395)


def dense(view: Tensor) -> Tensor:
    # `contiguous` would copy nothing if the view happened to be dense already.
    return view.clone(memory_format=torch.contiguous_format)


def preprocess(x: Tensor) -> Tensor:
    # One kernel for each channel converts, scales and shifts it. That moves less memory
    # than a flip, a cast, two operators and a pad, which each make a whole pass.
    out = x.new_empty((len(x), 3, 672, 672), dtype=torch.float32)
    for c, (mean, deviation) in enumerate(zip(MEAN, DEVIATION, strict=True)):
        offset = torch.tensor(-mean / deviation)
        plane = x[:, 220:860, 640:1280, 2 - c]
        torch.add(offset, plane, alpha=1 / deviation, out=out[:, c, 16:-16, 16:-16])
    for border in (slice(None, 16), slice(-16, None)):
        out[:, :, border].zero_()
        out[:, :, 16:-16, border].zero_()
    return out


@lru_cache(maxsize=1)
def black_frames(shape: tuple[int, ...], device: str) -> Tensor:
    return torch.zeros((*shape, 3), dtype=torch.uint8, device=device)


def set_channel(x: Tensor) -> Tensor:
    out = black_frames(tuple(x.shape), str(x.device))
    out[..., 1] = x
    return out


# Most jobs return a new tensor. PyTorch's allocator reuses the memory of the one
# before, so the device does no more work than for an existing output.
JOBS: dict[str, Callable[[Tensor], Tensor]] = {
    "crop-planes": lambda x: dense(x[..., 8:104, 8:104]),
    "crop-image": lambda x: dense(x[:, 428:652, 848:1072]),
    "pick-channel": lambda x: dense(x[..., 1]),
    "rgb-to-bgr": lambda x: x.flip(3),
    "mirror": lambda x: x.flip(2),
    "drop-alpha": lambda x: dense(x[..., :3]),
    "stride-2": lambda x: dense(x[..., ::2, ::2]),
    "trim-rank-6": lambda x: dense(x[:, 1:-1, 1:-1, 1:-1, 1:-1, 1:-1, 1:-1]),
    "pad-zero": lambda x: pad(x, (1, 1, 1, 1)),
    "pad-short-rows": lambda x: pad(x, (1, 1, 1, 1)),
    "pad-reflect": lambda x: pad(x, (3, 3, 3, 3), "reflect"),
    "pad-edge": lambda x: pad(x, (0, 0, 16, 16, 16, 16), "replicate"),
    "to-nhwc": lambda x: dense(x.permute(0, 2, 3, 1)),
    "to-chw": lambda x: dense(x.permute(0, 3, 1, 2)),
    "transpose": lambda x: dense(x.mT),
    "cache-read": lambda x: dense(x[:, :, :512]),
    "preprocess": preprocess,
    "crop-large": lambda x: dense(x[..., 16:-16, 16:-16]),
    "set-channel": set_channel,
    "transpose-u8": lambda x: dense(x.mT),
    "one-patch": lambda x: dense(x[:, 428:652, 848:1072]),
}


def seconds_on_card(call: Callable[[], Tensor]) -> float:
    """The time of one call by the wall clock, with one wait after all the calls."""

    def all_calls() -> None:
        for _ in range(CALLS):
            call()
        torch.accelerator.synchronize()

    return min(timeit.repeat(all_calls, number=1, repeat=ROUNDS)) / CALLS


def main(place: str, folder: Path) -> None:
    on_cpu = place == "cpu"
    if not on_cpu and not torch.accelerator.is_available():
        sys.exit("this build of PyTorch finds no GPU")
    device = torch.device("cpu") if on_cpu else torch.accelerator.current_accelerator()
    is_cuda = str(device) == "cuda"
    print(torch.cuda.get_device_name() if is_cuda else device, flush=True)
    for line in sys.stdin:
        name, batch = line.split()
        item = torch.from_numpy(np.load(folder / "in.npy")).to(device)
        call = partial(JOBS[name], torch.cat([item] * int(batch)))
        np.save(folder / "out.npy", call()[-1:].cpu().numpy())
        seconds = timeit.timeit(call, number=1) if on_cpu else seconds_on_card(call)
        print(seconds, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
