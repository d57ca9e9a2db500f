"""The address of a view in a state: `#VIEW?NAME=VALUE&...`. It is the page's whole state."""

from collections.abc import Mapping
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode


class Address(NamedTuple):
    view: str
    query: Mapping[str, object]

    @classmethod
    def parse(cls, fragment: str) -> Self:
        view, _, query = fragment.removeprefix("#").partition("?")
        return cls(view, dict(parse_qsl(query, keep_blank_values=True)))

    def __str__(self) -> str:
        return f"#{self.view}?{urlencode(self.query, safe=',:')}".removesuffix("?")
