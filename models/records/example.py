"""`tf.train.Example`, a map from names to flat lists, without TensorFlow."""

from collections.abc import Mapping, Sequence
from typing import Any

from google.protobuf import descriptor_pb2, message_factory, text_format
from google.protobuf.message import DecodeError

from models.records.errors import BadRecordError

_SCHEMA = """
name: "example.proto" syntax: "proto3"
message_type { name: "Strings" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } }
message_type { name: "Floats" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } }
message_type { name: "Integers" field { name: "value" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
message_type {
  name: "Feature"
  field { name: "strings" number: 1 type: TYPE_MESSAGE type_name: ".Strings" }
  field { name: "floats" number: 2 type: TYPE_MESSAGE type_name: ".Floats" }
  field { name: "integers" number: 3 type: TYPE_MESSAGE type_name: ".Integers" }
}
message_type {
  name: "Entry"
  field { name: "name" number: 1 type: TYPE_STRING }
  field { name: "feature" number: 2 type: TYPE_MESSAGE type_name: ".Feature" }
}
message_type {
  name: "Features"
  field { name: "entries" number: 1 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Entry" }
}
message_type { name: "Example" field { name: "features" number: 1 type: TYPE_MESSAGE type_name: ".Features" } }
"""
_Message: Any = message_factory.GetMessages([text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto())])[
    "Example"
]


class TfExample:
    """`dataset` names what the record is taken for. A list is asked for with the length that it must have, if known."""

    def __init__(self, payload: bytes, dataset: str) -> None:
        self._advice = f"Give a TFRecord of {dataset}."
        try:
            self._features = {entry.name: entry.feature for entry in _Message.FromString(payload).features.entries}
        except DecodeError as error:
            raise self.fault("It is not a tf.train.Example.") from error

    def __contains__(self, name: str) -> bool:
        return name in self._features

    def fault(self, problem: str) -> BadRecordError:
        return BadRecordError(f"{problem} {self._advice}")

    def integers(self, name: str, length: int | None = None) -> Sequence[int]:
        return self._list(name, "integers", length)

    def floats(self, name: str, length: int | None = None) -> Sequence[float]:
        return self._list(name, "floats", length)

    def strings(self, name: str, length: int | None = None) -> list[str]:
        return [value.decode(errors="replace") for value in self._list(name, "strings", length)]

    def pairs(self, name: str, length: int) -> list[tuple[int, int]]:
        values = self.integers(name, 2 * length)
        return list(zip(values[::2], values[1::2], strict=True))

    def _list(self, name: str, kind: str, length: int | None) -> Sequence[Any]:
        if name not in self._features:
            raise self.fault(f"It has no feature {name}.")
        values: Sequence[Any] = getattr(self._features[name], kind).value
        if length is not None and len(values) != length:
            raise self.fault(f"Its {name} has {len(values)} {kind}, where {length} are needed.")
        return values


def serialised(features: Mapping[str, Sequence[Any]]) -> bytes:
    """The payload of lists of strings, floats or integers."""
    example = _Message()
    for name, values in features.items():
        feature = example.features.entries.add(name=name).feature
        if all(isinstance(value, str) for value in values):
            feature.strings.value.extend(value.encode() for value in values)
        else:
            (feature.integers if isinstance(values[0], int) else feature.floats).value.extend(values)
    return bytes(example.SerializeToString())
