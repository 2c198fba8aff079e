"""A BERT or DeBERTa-v3 classifier in torch, frozen, with a low-rank adapter (LoRA) to train.

It is written out, and not taken from transformers, for speed on a CPU: only attention sees padding, and DeBERTa scores
only the distances that occur.
"""

import json
import math
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

ADAPTER_SCALE = 2.0
ROUND = 32  # Tokens.
# 16 bits are several times faster where the CPU has them, and far slower where it does not.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Encoder(nn.Module):
    def __init__(self, folder: Path, *, rank: int, frozen_layers: int = 0) -> None:
        super().__init__()
        self.config = json.loads((folder / "config.json").read_bytes())
        self.relative = self.config["model_type"] == "deberta-v2"
        weights = {
            name.removeprefix("bert.").removeprefix("deberta."): tensor
            for name, tensor in load_file(folder / "model.safetensors").items()
        }
        self.frozen = {name: tensor.to(PRECISION) for name, tensor in weights.items()}
        self.trained = nn.ParameterDict()
        skipped = ("embeddings.", "encoder.rel", *(f"encoder.layer.{n}." for n in range(frozen_layers)))
        for name, tensor in weights.items():
            layer = name.removesuffix(".weight")
            if name.startswith("classifier."):
                self._add(name, tensor.float())
            elif tensor.ndim == 2 and not name.startswith(skipped):
                outputs, inputs = tensor.shape
                self._add(f"{layer}.down", torch.randn(rank, inputs) / math.sqrt(3 * inputs))
                self._add(f"{layer}.up", torch.zeros(outputs, rank))

    def forward(self, tokens: list[list[int]], types: list[list[int]]) -> Tensor:
        """Give the logits of each sequence."""
        # Each new shape compiles new kernels, so a filler and some padding round the sizes up.
        filler = [0] * (ROUND - sum(map(len, tokens)) % ROUND)
        tokens, types = [*tokens, filler], [*types, filler]
        lengths = torch.tensor([len(each) for each in tokens])
        real = torch.arange(math.ceil(lengths.max() / 16) * 16)[None] < lengths[:, None]
        hidden = self.frozen["embeddings.word_embeddings.weight"][torch.tensor([*chain(*tokens)])].float()
        if not self.relative:
            hidden = hidden + self.frozen["embeddings.position_embeddings.weight"][real.nonzero()[:, 1]]
            hidden = hidden + self.frozen["embeddings.token_type_embeddings.weight"][torch.tensor([*chain(*types)])]
        hidden = self._normalise(hidden, "embeddings")
        layers = self.config["num_hidden_layers"]
        for number in range(layers):
            name = f"encoder.layer.{number}"
            attended = self._attention(hidden, real, f"{name}.attention.self")
            if number == layers - 1:  # The classifier reads only the first token of each.
                firsts = lengths.cumsum(0) - lengths
                attended, hidden = attended[firsts], hidden[firsts]
            hidden = self._add_and_normalise(attended, hidden, f"{name}.attention.output")
            inner = functional.gelu(self._dense(hidden, f"{name}.intermediate.dense"))
            hidden = self._add_and_normalise(inner, hidden, f"{name}.output")
        pooled = self._dense(hidden, "pooler.dense").float()
        pooled = functional.gelu(pooled) if self.relative else pooled.tanh()
        return functional.linear(pooled[:-1], self.trained["classifier/weight"], self.trained["classifier/bias"])

    def save_adapter(self, path: Path) -> None:
        """Write what `adapters/onnx/build.py` merges: `up @ down` is added to a weight, and the rest replace theirs."""
        tensors = {
            name.replace("/", "."): (tensor * ADAPTER_SCALE if name.endswith("/up") else tensor).detach().half()
            for name, tensor in self.trained.items()
        }
        save_file(tensors, path)

    def load_adapter(self, path: Path) -> None:
        for name, tensor in load_file(path).items():
            key = name.replace(".", "/")
            learns = key in self.trained and self.trained[key].requires_grad  # Not in a frozen layer.
            self._add(name, tensor.float() / (ADAPTER_SCALE if name.endswith(".up") else 1))
            self.trained[key].requires_grad_(learns)

    def _add(self, name: str, tensor: Tensor) -> None:
        self.trained[name.replace(".", "/")] = nn.Parameter(tensor)

    def _dense(self, value: Tensor, name: str) -> Tensor:
        value, key = value.to(PRECISION), name.replace(".", "/")
        result = functional.linear(value, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])
        if f"{key}/up" not in self.trained:
            return result
        down, up = (self.trained[f"{key}/{part}"].to(PRECISION) for part in ("down", "up"))
        return torch.addmm(result, functional.linear(value, down), up.T, alpha=ADAPTER_SCALE)

    def _normalise(self, value: Tensor, name: str) -> Tensor:
        scale, shift = (self.frozen[f"{name}.LayerNorm.{part}"].float() for part in ("weight", "bias"))
        return functional.layer_norm(value.float(), scale.shape, scale, shift, self.config["layer_norm_eps"])

    def _add_and_normalise(self, value: Tensor, residual: Tensor, name: str) -> Tensor:
        return self._normalise(self._dense(value, f"{name}.dense") + residual, name)

    def _attention(self, hidden: Tensor, real: Tensor, name: str) -> Tensor:
        (count, longest), heads = real.shape, self.config["num_attention_heads"]
        places, suffix, hidden = real.flatten().nonzero()[:, 0], "_proj" if self.relative else "", hidden.to(PRECISION)

        def by_head(part: str) -> Tensor:
            padded = hidden.new_zeros(count * longest, hidden.shape[1])
            padded = padded.index_copy(0, places, self._dense(hidden, f"{name}.{part}{suffix}"))
            return padded.view(count, longest, heads, -1).permute(2, 0, 1, 3).contiguous()

        query, key, value = map(by_head, ("query", "key", "value"))
        scores = query @ key.mT
        if self.relative:
            scores = scores + self._by_distance(query, f"{name}.key_proj", direction=-1)
            scores = scores + self._by_distance(key, f"{name}.query_proj", direction=1).mT
        scale = 1 / math.sqrt(query.shape[-1] * (3 if self.relative else 1))
        shares = torch.add(torch.where(real, 0.0, -1e4).to(PRECISION)[:, None], scores, alpha=scale).softmax(-1)
        return (shares @ value).permute(1, 2, 0, 3).reshape(count * longest, -1).index_select(0, places)

    def _by_distance(self, tokens: Tensor, projection: str, *, direction: int) -> Tensor:
        """Score token a against the embedding of the distance `direction * (b - a)`, as `build.py` does."""
        heads, count, length, width = tokens.shape
        distances = direction * torch.arange(-length, length)
        buckets, reach = self.config["position_buckets"], self.config["max_position_embeddings"]
        near, size = buckets // 2, distances.abs()
        far = ((size.clamp(min=near) / near).log() / math.log((reach - 1) / near) * (near - 1)).ceil().long() + near
        rows = (torch.where(size <= near, distances, far * distances.sign()) + buckets).clamp(0, 2 * buckets - 1)
        table = self._dense(self._normalise(self.frozen["encoder.rel_embeddings.weight"][rows], "encoder"), projection)
        scores = tokens.view(heads, -1, width) @ table.view(-1, heads, width).permute(1, 2, 0)
        return scores.view(heads, count, -1)[..., length:].unflatten(-1, (length, -1))[..., :length]
