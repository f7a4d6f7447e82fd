"""Write a network down as a graph, and run it on ONNX Runtime with one thread."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nerpipe.models.compiled import wire

# ONNX Runtime reports to Microsoft unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Weights = Mapping[str, np.ndarray]
ZERO = 128
"""The byte that stands for zero in the unsigned inputs of eight-bit products."""
_TOP = 127
# AVX2 adds pairs of products in sixteen bits, which larger weights would overflow. Every CPU uses
# this limit, so that all give the same sums.
_TOP_WEIGHT = 63
# A LayerNorm's output is clipped this many standard deviations from its mean.
_DEVIATIONS = 6
_ROWS_AT_ONCE = 256


def layer_weights(weights: Weights, layer: str) -> tuple[np.ndarray, np.ndarray]:
    return weights[f"{layer}.weight"], weights[f"{layer}.bias"]


@dataclass(frozen=True)
class Value:
    """A tensor in a graph."""

    graph: "Graph"
    name: str

    def __add__(self, other: "Value | np.ndarray") -> "Value":
        return self.graph.apply("Add", self, other)

    def __mul__(self, other: "Value | np.ndarray") -> "Value":
        return self.graph.apply("Mul", self, other)

    def relu(self) -> "Value":
        return self.graph.apply("Relu", self)

    def reshape(self, *shape: int) -> "Value":
        return self.graph.apply("Reshape", self, np.array(shape))

    def take(self, rows: "Value | np.ndarray") -> "Value":
        return self.graph.apply("Gather", self, rows)

    def part(self, start: int, end: int, axis: int = 0) -> "Value":
        return self.graph.apply("Slice", self, *np.array([[start], [end], [axis]]))

    def join(self, *others: "Value | np.ndarray", axis: int = 0) -> "Value":
        return self.graph.apply("Concat", self, *others, axis=axis)

    def linear(self, weight: np.ndarray, bias: np.ndarray) -> "Value":
        return self.graph.apply("Gemm", self, np.ascontiguousarray(weight.T), bias)

    def norm(self, weights: Weights, layer: str) -> "Normed":
        weight, bias = layer_weights(weights, layer)
        step = float((_DEVIATIONS * abs(weight) + abs(bias)).max(initial=1e-6)) / _TOP
        return Normed(self.graph.apply("LayerNormalization", self, weight, bias), step)

    def eight_bit_linear(
        self, weight: np.ndarray, bias: np.ndarray, step: np.ndarray | float
    ) -> "Value":
        """Apply a linear layer to bytes, in which each unit stands for `step`.

        The integer sums are exact, so no row changes another's result.
        """
        weight = weight * step
        scale = abs(weight).max(1).clip(min=1e-12) / _TOP_WEIGHT
        integers = np.ascontiguousarray((weight.T / scale).round().astype(np.int8))
        one, zero = np.array(1, np.float32), np.array(ZERO, np.uint8)
        product = "com.microsoft.MatMulIntegerToFloat"
        return self.graph.apply(product, self, integers, one, scale, zero, None, bias)


@dataclass(frozen=True)
class Normed:
    """The output of a LayerNorm.

    Its range is known from the layer's weights, so it can be rounded to bytes with a fixed step.
    """

    floats: Value
    step: float

    def as_bytes(self) -> Value:
        step, zero = np.array(self.step, np.float32), np.array(ZERO, np.uint8)
        return self.floats.graph.apply("QuantizeLinear", self.floats, step, zero)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[bytes] = []
        self._constants: list[bytes] = []
        self._inputs: list[bytes] = []

    def input(self, name: str, dtype: str) -> Value:
        self._inputs.append(wire.graph_input(name, dtype))
        return Value(self, name)

    def constant(self, array: np.ndarray) -> Value:
        name = f"constant{len(self._constants)}"
        self._constants.append(wire.constant(name, array))
        return Value(self, name)

    def apply(
        self, operator: str, *inputs: Value | np.ndarray | None, **attributes: int | list[int]
    ) -> Value:
        values = [self.constant(one) if isinstance(one, np.ndarray) else one for one in inputs]
        output = f"value{len(self._nodes)}"
        names = [value.name if value else "" for value in values]
        self._nodes.append(wire.node(operator, names, output, attributes))
        return Value(self, output)

    def compile(self, *outputs: Value) -> "Program":
        names = [output.name for output in outputs]
        parts = {"nodes": self._nodes, "constants": self._constants, "inputs": self._inputs}
        return Program(wire.model(**parts, outputs=names))


class Program:
    def __init__(self, model: bytes) -> None:
        # The environment variable has no effect if the caller had already loaded ONNX Runtime.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, inputs)

    def by_rows(self, **inputs: np.ndarray) -> np.ndarray:
        """Run a program that has one output on any number of rows.

        The rows go through in blocks of one fixed shape, so a row's result is always the same.
        """
        n_rows = len(next(iter(inputs.values())))
        for start in range(0, max(n_rows, 1), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            block = {name: _padded(rows[some], _ROWS_AT_ONCE) for name, rows in inputs.items()}
            [output] = self(**block)
            if not start:
                result = np.empty((n_rows, *output.shape[1:]), output.dtype)
            result[some] = output[: n_rows - start]
        return result


def _padded(rows: np.ndarray, n_rows: int) -> np.ndarray:
    if len(rows) == n_rows:
        return rows
    return np.concatenate([rows, np.zeros((n_rows - len(rows), *rows.shape[1:]), rows.dtype)])
