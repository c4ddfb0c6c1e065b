"""A safetensors Whisper to CTranslate2's int8 format, without torch: `python -m ... SOURCE TARGET`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from bridge.speech.audio import Samples
from core.model_worker.lifetime import end_with_parent

_TIMESTAMPS = 1501


class _Weights:
    def __init__(self, path: Path) -> None:
        self._arrays = load_file(path)

    def take(self, name: str) -> Samples:
        # A copy, because quantising writes in place.
        return np.array(self._arrays[f"model.{name}"], dtype=np.float32)

    def fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self.take(f"{name}.weight"), self.take(f"{name}.bias")

    def fill_linear(self, spec: Any, *names: str) -> None:
        weights = [self.take(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self.take(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.bias = np.concatenate(weights), np.concatenate(biases)

    def fill_attention(self, spec: Any, name: str, *stacks: str) -> None:
        """Each of `stacks` lists the projections that CTranslate2 keeps as one matrix."""
        self.fill_norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, stack in zip(spec.linear, stacks, strict=True):
            self.fill_linear(linear, *(f"{name}.{part}_proj" for part in stack.split()))

    def fill_stack(self, spec: Any, side: str) -> None:
        spec.position_encodings.encodings = self.take(f"{side}.embed_positions.weight")
        self.fill_norm(spec.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(spec.layer):
            name = f"{side}.layers.{index}"
            self.fill_attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                self.fill_attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            self.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self.fill_linear(layer.ffn.linear_0, f"{name}.fc1")
            self.fill_linear(layer.ffn.linear_1, f"{name}.fc2")


def convert(source: Path, target: Path) -> None:
    shape = json.loads((source / "config.json").read_text())
    generation = json.loads((source / "generation_config.json").read_text())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    weights = _Weights(source / "model.safetensors")
    weights.fill_stack(spec.encoder, "encoder")
    weights.fill_stack(spec.decoder, "decoder")
    weights.fill_linear(spec.encoder.conv1, "encoder.conv1")
    weights.fill_linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights.take("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = weights.take("decoder.embed_tokens.weight")

    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", shape["vocab_size"]))
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads") or []
    spec.validate()
    spec.optimize("int8")
    target.mkdir()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=lambda token: ids[token])
    # Older tokenizer files leave the timestamps out.
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(_TIMESTAMPS)]
    return (tokens + timestamps)[:size]


if __name__ == "__main__":
    end_with_parent()
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
