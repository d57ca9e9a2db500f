"""Markdown with TeX mathematics, turned into HTML at build time."""

import html
import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from biasvariance.publish import toolchain

PLACEHOLDER = re.compile(r"<tex (inline|display)>(.*?)</tex>", re.DOTALL)
HEADING = re.compile(r"<h2>(.*?)</h2>")


def _placeholder(tex: str, options: dict[str, Any]) -> str:
    return f"<tex {'display' if options['display_mode'] else 'inline'}>{html.escape(tex)}</tex>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, renderer=_placeholder)
)


def markdown(text: str) -> str:
    """Formulas are left as placeholders, so that `typeset` can do them all in one go."""
    rendered: str = _MARKDOWN.render(text)
    # A wide formula scrolls, so the keyboard must be able to reach it.
    return rendered.replace('<div class="math block">', '<div class="math block" tabindex="0">')


def sections(text: str) -> list[tuple[str, str]]:
    """Each second-level heading with the HTML below it."""
    _, *parts = HEADING.split(markdown(text))
    return list(zip(parts[::2], parts[1::2], strict=True))


def typeset(pages: Sequence[str]) -> list[str]:
    formulas = [
        (html.unescape(tex), mode == "display")
        for page in pages
        for mode, tex in PLACEHOLDER.findall(page)
    ]
    rendered = iter(toolchain.node("mathematics.js", given=formulas))
    return [PLACEHOLDER.sub(lambda _: next(rendered), page) for page in pages]
