"""The address of a view in a state: `#VIEW?NAME=VALUE&...`. It is the page's whole state."""

from collections.abc import Mapping
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

LAYOUT_KEYS = ("view", "hide")  # These say how a lab is shown, so no setting may be named so.


class Address(NamedTuple):
    view: str
    query: Mapping[str, object]
    layout: Mapping[str, str] = {}

    @classmethod
    def parse(cls, fragment: str) -> Self:
        view, _, text = fragment.removeprefix("#").partition("?")
        query = dict(parse_qsl(text, keep_blank_values=True))
        layout = {key: query.pop(key) for key in LAYOUT_KEYS if key in query}
        return cls(view, query, layout)

    def __str__(self) -> str:
        query = urlencode({**self.query, **self.layout}, safe=",:")
        return f"#{self.view}?{query}".removesuffix("?")
