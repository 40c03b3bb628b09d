"""A model's features, read only as inputs need them, so that a large model is quick to import."""

import json
from collections.abc import Iterator, Mapping


class FeatureLines(Mapping[str, dict]):
    """The members of a JSON object of objects, from a `text` that has one on each line."""

    def __init__(self, text: str) -> None:
        parts = [line.rpartition(": {") for line in text.split("\n") if line]
        names = json.loads("[" + ",".join([name for name, _, _ in parts]) + "]")
        self.features: dict = dict(zip(names, [rest for _, _, rest in parts], strict=True))

    def __getitem__(self, name: str) -> dict:
        if isinstance(feature := self.features[name], str):
            feature = self.features[name] = json.loads("{" + feature)
        return feature

    def get(self, name: str, default: object = None) -> object:  # type: ignore[override]
        # Most of a text's n-grams are no features, and `Mapping.get` raises an error for each.
        return self[name] if name in self.features else default

    def __iter__(self) -> Iterator[str]:
        return iter(self.features)

    def __len__(self) -> int:
        return len(self.features)
