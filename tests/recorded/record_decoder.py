"""Records NumPy's logits by a small seeded GPT-2, and by distilbert/distilgpt2.

The README beside this file has the command and the format.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

Array = NDArray[Any]
Weights = dict[str, Array]
WIDTH, HEADS, LAYERS, WORDS, POSITIONS = 16, 2, 2, 70, 9
PRECISIONS = ["F32", "F16", "Bf16", "I8"]


def seeded_weights() -> Weights:
    shapes: dict[str, tuple[int, ...]] = {
        "wte.weight": (WORDS, WIDTH),
        "wpe.weight": (POSITIONS, WIDTH),
    }
    parts: dict[str, tuple[int, ...]] = {"ln_f": (WIDTH,)}
    for layer in range(LAYERS):
        parts |= {
            f"h.{layer}.ln_1": (WIDTH,),
            f"h.{layer}.attn.c_attn": (WIDTH, 3 * WIDTH),
            f"h.{layer}.attn.c_proj": (WIDTH, WIDTH),
            f"h.{layer}.ln_2": (WIDTH,),
            f"h.{layer}.mlp.c_fc": (WIDTH, 4 * WIDTH),
            f"h.{layer}.mlp.c_proj": (4 * WIDTH, WIDTH),
        }
    for name, shape in parts.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    dice = np.random.default_rng(0)
    return {
        name: dice.normal(0, 0.5, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def rounded(matrix: Array, inputs: int, precision: str) -> Array:
    """The values that `matrix` has in a narrower type. `inputs` is the axis that is summed over."""
    if precision == "F16":
        return matrix.astype(np.float16)
    if precision == "Bf16":
        bits = matrix.view(np.uint32)
        return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16 << 16).view(
            np.float32
        )
    if precision == "I8":
        scales = np.abs(matrix).max(inputs, keepdims=True) / np.float32(127)
        return np.asarray(np.rint(matrix / scales) * scales)
    return matrix


def narrowed(weights: Weights, precision: str) -> Weights:
    result = {
        name.removeprefix("transformer."): value for name, value in weights.items()
    }
    for name, value in result.items():
        if value.ndim == 2 and name != "wpe.weight":
            value = rounded(value, 1 if name == "wte.weight" else 0, precision)
        result[name] = value.astype(np.float64)
    return result


def linear(weights: Weights, name: str, x: Array) -> Array:
    return np.asarray(x @ weights[f"{name}.weight"] + weights[f"{name}.bias"])


def norm(weights: Weights, name: str, x: Array) -> Array:
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    return np.asarray(x * weights[f"{name}.weight"] + weights[f"{name}.bias"])


def logits(weights: Weights, heads: int, ids: list[int]) -> Array:
    """The scores after each of `ids`. The whole text is read at once, with no cache."""
    x = weights["wte.weight"][ids] + weights["wpe.weight"][: len(ids)]
    layers = sum(name.endswith("ln_1.weight") for name in weights)
    for layer in [f"h.{number}" for number in range(layers)]:
        both = linear(
            weights, f"{layer}.attn.c_attn", norm(weights, f"{layer}.ln_1", x)
        )
        mixed = []
        for q, k, v in zip(*(np.hsplit(part, heads) for part in np.hsplit(both, 3))):
            scores = q @ k.T / np.sqrt(q.shape[1])
            shares = np.tril(np.exp(scores - scores.max(-1, keepdims=True)))
            mixed.append(shares / shares.sum(-1, keepdims=True) @ v)
        x = x + linear(weights, f"{layer}.attn.c_proj", np.hstack(mixed))
        y = linear(weights, f"{layer}.mlp.c_fc", norm(weights, f"{layer}.ln_2", x))
        y *= (1 + np.tanh(np.sqrt(2 / np.pi) * (y + 0.044715 * y**3))) / 2
        x = x + linear(weights, f"{layer}.mlp.c_proj", y)
    return np.asarray(norm(weights, "ln_f", x) @ weights["wte.weight"].T)


def continuation(
    weights: Weights, vocabulary: dict[str, int], prompt: str
) -> dict[str, Any]:
    """Each word of `prompt` must be one token. The vocabulary writes a space as Ġ."""
    words = {
        number: word.replace("Ġ", " ").replace("Ċ", "\n")
        for word, number in vocabulary.items()
    }
    ids = [vocabulary[word] for word in prompt.replace(" ", " Ġ").split()]
    first = logits(weights, 12, ids)[-1]
    for _ in range(8):
        ids.append(int(logits(weights, 12, ids)[-1].argmax()))
    return {
        "text": "".join(words[number] for number in ids),
        "logits": first[::2000].round(6).tolist(),
    }


def main() -> None:
    here = Path(__file__).parent
    small, ids = seeded_weights(), [3, 69, 7, 7, 0, 12, 5, 41, 20]
    cases = {name: logits(narrowed(small, name), HEADS, ids) for name in PRECISIONS}
    save_file(
        small | cases | {"ids": np.array(ids, np.uint32)}, here / "decoder.safetensors"
    )

    model, prompt = "distilbert/distilgpt2", "The best way to learn a language"
    real = load_file(hf_hub_download(model, "model.safetensors"))
    vocabulary = json.loads(Path(hf_hub_download(model, "vocab.json")).read_bytes())
    answers = {
        name: continuation(narrowed(real, name), vocabulary, prompt)
        for name in PRECISIONS
    }
    (here / "distilgpt2.json").write_text(
        json.dumps({"prompt": prompt} | answers) + "\n"
    )


if __name__ == "__main__":
    main()
