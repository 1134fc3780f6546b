"""MiniLM in torch, read from the very file that users download, with low-rank changes to learn."""

from collections.abc import Sequence

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from parry.recognition.adapter import Change
from parry.recognition.encoder import Tokens

RANK = 64
LAYERS, HEADS, WIDTH = 6, 12, 384
EPSILON = 1e-12
PADDING = 0
UNHEARD = -1e4
# Half precision trains twice as fast, where the processor has it.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class Base:
    """The tensors of the encoder's ONNX file."""

    def __init__(self, model: bytes) -> None:
        graph = onnx.load_from_string(model).graph
        self.model = model
        self.arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
        self.matrices = {
            node.name.removesuffix("/MatMul_quant").strip("/").replace("/", "."): node.input[1]
            for node in graph.node
            if node.op_type == "MatMulInteger"
        }

    def tensor(self, name: str) -> Tensor:
        return torch.tensor(self.arrays[name].astype(np.float32))

    def unquantized(self, name: str) -> Tensor:
        whole, zero = self.tensor(f"{name}_quantized"), self.tensor(f"{name}_zero_point")
        return (whole - zero) * self.tensor(f"{name}_scale")

    def place_of(self, name: str) -> int:
        content = self.arrays[name].tobytes()
        assert self.model.count(content) == 1
        return self.model.index(content)

    def normalised(self, name: str, values: Tensor) -> Tensor:
        parts = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        weight, bias = (each.to(PRECISION) for each in parts)
        return functional.layer_norm(values.to(PRECISION), (WIDTH,), weight, bias, EPSILON)


class Adapted(nn.Module):
    """One of the base's matrices, which stays as it is, and the change to it."""

    def __init__(self, base: Base, name: str) -> None:
        super().__init__()
        matrix = base.matrices[name].removesuffix("_quantized")
        self.places = base.place_of(f"{matrix}_quantized"), base.place_of(f"{matrix}_scale")
        self.weights = base.unquantized(matrix).T.contiguous().to(PRECISION)
        self.bias = base.tensor(f"{name}.bias").to(PRECISION)
        columns, rows = self.weights.shape
        self.down = nn.Parameter(torch.randn(rows, RANK) / rows**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, columns))

    def forward(self, values: Tensor) -> Tensor:
        rows = values.flatten(0, 1)
        base = functional.linear(rows, self.weights, self.bias)
        changed = base.addmm(rows @ self.down.to(PRECISION), self.up.to(PRECISION))
        return changed.unflatten(0, values.shape[:2])

    def resume(self, change: Change) -> None:
        down, up = (torch.tensor(each.astype(np.float32)) for each in (change.down, change.up))
        share = (change.scale * up.std() / down.std()).sqrt()  # so that the two are of one size
        self.down.data, self.up.data = down * share, up * (change.scale / share)

    def change(self) -> Change:
        down, up = self.down.detach().numpy(), self.up.detach().numpy()
        steps = [float(np.abs(each).max()) / np.iinfo(np.int8).max for each in (down, up)]
        down, up = np.rint(down / steps[0]).astype(np.int8), np.rint(up / steps[1]).astype(np.int8)
        return Change(*self.places, down, up, steps[0] * steps[1])


class Layer(nn.Module):
    def __init__(self, base: Base, name: str) -> None:
        super().__init__()
        self.base, self.name = base, name
        self.attention = nn.ModuleList(
            Adapted(base, f"{name}.attention.self.{part}") for part in ("query", "key", "value")
        )
        self.mix = Adapted(base, f"{name}.attention.output.dense")
        self.widen = Adapted(base, f"{name}.intermediate.dense")
        self.narrow = Adapted(base, f"{name}.output.dense")

    def forward(self, values: Tensor, present: Tensor) -> Tensor:
        query, key, value = (
            part(values).unflatten(2, (HEADS, -1)).transpose(1, 2) for part in self.attention
        )
        # Written out, since torch's own attention is slow to run backwards on short texts.
        heed = query @ key.transpose(2, 3) * query.shape[-1] ** -0.5
        heard = heed.masked_fill(~present[:, None, None], UNHEARD).softmax(dim=-1) @ value
        mixed = values + self.mix(heard.transpose(1, 2).flatten(2))
        values = self.base.normalised(f"{self.name}.attention.output", mixed)
        thought = values + self.narrow(functional.gelu(self.widen(values)))
        return self.base.normalised(f"{self.name}.output", thought)


class Network(nn.Module):
    def __init__(self, model: bytes) -> None:
        super().__init__()
        self.base = base = Base(model)
        self.words, self.positions, self.kinds = (
            base.unquantized(f"embeddings.{table}_embeddings.weight")
            for table in ("word", "position", "token_type")
        )
        self.layers = nn.ModuleList(Layer(base, f"encoder.layer.{at}") for at in range(LAYERS))

    def forward(self, texts: Sequence[Tokens]) -> Tensor:
        """A unit vector for each text, just as `Encoder.run` makes it."""
        longest = max(each.length for each in texts)
        tokens = torch.tensor([t.cue + t.own + [PADDING] * (longest - t.length) for t in texts])
        starts = torch.tensor([[len(each.cue)] for each in texts])
        present, is_own = tokens != PADDING, torch.arange(longest) >= starts
        kinds = self.kinds[(is_own & (starts > 0)).long()]
        values = self.words[tokens] + self.positions[:longest] + kinds
        values = self.base.normalised("embeddings", values)
        for layer in self.layers:
            values = layer(values, present)
        return functional.normalize((values.float() * (present & is_own)[..., None]).sum(dim=1))

    def adapted(self) -> list[Adapted]:
        return [each for each in self.modules() if isinstance(each, Adapted)]
