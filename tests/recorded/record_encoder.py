"""Records seeded weights of a small BERT model, and NumPy's embeddings by them.

The README beside this file has the command and the format.
"""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

WIDTH, HEADS, HIDDEN, LAYERS, WORDS, POSITIONS = 12, 3, 20, 2, 30, 9
Weights = dict[str, NDArray[Any]]


def seeded_weights() -> Weights:
    shapes: dict[str, tuple[int, ...]] = {
        "embeddings.word_embeddings.weight": (WORDS, WIDTH),
        "embeddings.position_embeddings.weight": (POSITIONS, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    parts: dict[str, tuple[int, ...]] = {"embeddings.LayerNorm": (WIDTH,)}
    for layer in range(LAYERS):
        prefix = f"encoder.layer.{layer}."
        for name in ["self.query", "self.key", "self.value", "output.dense"]:
            parts[f"{prefix}attention.{name}"] = (WIDTH, WIDTH)
        parts[f"{prefix}attention.output.LayerNorm"] = (WIDTH,)
        parts[f"{prefix}intermediate.dense"] = (HIDDEN, WIDTH)
        parts[f"{prefix}output.dense"] = (WIDTH, HIDDEN)
        parts[f"{prefix}output.LayerNorm"] = (WIDTH,)
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    dice = np.random.default_rng(0)
    return {
        name: dice.normal(0, 0.5, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def linear(weights: Weights, name: str, x: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def norm(weights: Weights, name: str, x: NDArray[Any]) -> NDArray[Any]:
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
    return np.asarray(x * weights[f"{name}.weight"] + weights[f"{name}.bias"])


def embed(weights: Weights, ids: list[int]) -> NDArray[Any]:
    """The embedding of one sentence, in float64. It has no padding, and so needs no mask."""
    x = weights["embeddings.word_embeddings.weight"][ids].astype(np.float64)
    x += weights["embeddings.position_embeddings.weight"][: len(ids)]
    x += weights["embeddings.token_type_embeddings.weight"][0]
    x = norm(weights, "embeddings.LayerNorm", x)
    for layer in range(LAYERS):
        prefix = f"encoder.layer.{layer}."
        q, k, v = (
            np.hsplit(linear(weights, f"{prefix}attention.self.{name}", x), HEADS)
            for name in ["query", "key", "value"]
        )
        heads = []
        for head in range(HEADS):
            scores = np.exp(q[head] @ k[head].T / math.sqrt(WIDTH / HEADS))
            heads.append(scores / scores.sum(-1, keepdims=True) @ v[head])
        mixed = linear(weights, f"{prefix}attention.output.dense", np.hstack(heads))
        x = norm(weights, f"{prefix}attention.output.LayerNorm", x + mixed)
        hidden = linear(weights, f"{prefix}intermediate.dense", x)
        hidden *= (1 + np.vectorize(math.erf)(hidden / math.sqrt(2))) / 2
        x = x + linear(weights, f"{prefix}output.dense", hidden)
        x = norm(weights, f"{prefix}output.LayerNorm", x)
    mean = x.mean(0)
    return np.asarray(mean / np.linalg.norm(mean))


def main() -> None:
    weights = seeded_weights()
    sentences = [[3, 29, 7, 7, 0, 12, 5], [8], [1, 2, 3, 4], [20, 11]]
    longest = max(map(len, sentences))
    padded = np.array([ids + [-1] * (longest - len(ids)) for ids in sentences])
    case = {
        "ids": np.maximum(padded, 0),
        "present": (padded >= 0).astype(np.int64),
        "embeddings": np.stack([embed(weights, ids) for ids in sentences]),
    }
    save_file(weights | case, Path(__file__).parent / "encoder.safetensors")


if __name__ == "__main__":
    main()
