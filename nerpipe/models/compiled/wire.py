"""Encode the few messages of onnx.proto that a graph needs.

The `onnx` package could write them, but importing it takes longer than extracting 100 articles. The
numbers passed to `_field` are the field numbers in onnx.proto.
"""

import numpy as np

_ELEMENT_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int16": 5, "int64": 7, "bool": 9}
_IR_VERSION, _OPERATOR_SETS = 9, {"": 19, "com.microsoft": 1}
_ONE_NUMBER, _NUMBERS = 2, 7


def model(
    *, nodes: list[bytes], constants: list[bytes], inputs: list[bytes], outputs: list[str]
) -> bytes:
    graph = _field(1, *nodes) + _field(2, "nerpipe") + _field(5, *constants) + _field(11, *inputs)
    graph += _field(12, *(_field(1, name) for name in outputs))
    sets = (_field(1, domain) + _field(2, version) for domain, version in _OPERATOR_SETS.items())
    return _field(1, _IR_VERSION) + _field(7, graph) + _field(8, *sets)


def node(
    operator: str, inputs: list[str], output: str, attributes: dict[str, int | list[int]]
) -> bytes:
    """Encode a node. An operator outside the standard is named with its domain, as `domain.Name`."""
    domain, _, name = operator.rpartition(".")
    message = _field(1, *inputs) + _field(2, output) + _field(4, name) + _field(7, domain)
    return message + _field(5, *(_attribute(*pair) for pair in attributes.items()))


def constant(name: str, array: np.ndarray) -> bytes:
    shape_and_type = _field(1, *array.shape) + _field(2, _ELEMENT_TYPES[array.dtype.name])
    return shape_and_type + _field(8, name) + _field(9, array.tobytes())


def graph_input(name: str, dtype: str) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _ELEMENT_TYPES[dtype])))


def _attribute(name: str, value: int | list[int]) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _ONE_NUMBER)
    return _field(1, name) + _field(8, *value) + _field(20, _NUMBERS)


def _field(number: int, *values: int | str | bytes) -> bytes:
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(number: int) -> bytes:
    """Encode a number with seven bits to a byte, the lowest first. It must not be negative."""
    groups = [number >> shift & 127 for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])
