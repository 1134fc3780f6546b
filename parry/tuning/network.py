"""MiniLM in torch, read from the very file that users download, with low-rank changes to learn."""

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from parry.recognition.adapter import Change

RANK = 32
KEPT = 0.7  # of what is learned; in full, it costs the base its feel for unfamiliar wordings
LAYERS, HEADS, WIDTH = 6, 12, 384
EPSILON = 1e-12
PADDING = 0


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
        weight, bias = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(values.float(), (WIDTH,), weight, bias, EPSILON)


class Adapted(nn.Module):
    """One of the base's matrices, which stays as it is, and the change to it."""

    def __init__(self, base: Base, name: str) -> None:
        super().__init__()
        matrix = base.matrices[name].removesuffix("_quantized")
        self.places = base.place_of(f"{matrix}_quantized"), base.place_of(f"{matrix}_scale")
        self.weights, self.bias = base.unquantized(matrix), base.tensor(f"{name}.bias")
        rows, columns = self.weights.shape
        self.down = nn.Parameter(torch.randn(rows, RANK) / rows**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, columns))

    def forward(self, values: Tensor) -> Tensor:
        return functional.linear(values, self.weights.T, self.bias) + values @ self.down @ self.up

    def change(self) -> Change:
        parts = (self.down, KEPT * self.up)
        return Change(*self.places, *(each.detach().half().numpy() for each in parts))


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
        heard = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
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

    def forward(self, texts: list[list[int]]) -> Tensor:
        """A unit vector for each text's tokens."""
        longest = max(map(len, texts))
        tokens = torch.tensor([text + [PADDING] * (longest - len(text)) for text in texts])
        present = tokens != PADDING
        values = self.words[tokens] + self.positions[:longest] + self.kinds[0]
        values = self.base.normalised("embeddings", values)
        with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
            for layer in self.layers:
                values = layer(values, present)
        return functional.normalize((values * present[..., None]).sum(dim=1))

    def changes(self) -> list[Change]:
        return [each.change() for each in self.modules() if isinstance(each, Adapted)]
