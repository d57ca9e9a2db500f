"""A figure as a file of its own, with its title, in the light colours.

Slide and drawing programs read little CSS, so figure.css is resolved into plain attributes.
"""

import re
from functools import cache
from html import escape

from biasvariance.drawing.svg import figure_svg
from biasvariance.experiment.figure import Figure
from biasvariance.sources import ASSETS

WIDTH, HEIGHT = 640, 400
MARGIN, TITLE = 14, 26

RULE = re.compile(r"^(:root|\.bv-figure[^{]*?) \{([^}]*)\}", re.MULTILINE)
SELECTOR = re.compile(r"\.bv-figure ?(\w*)((?:\.[\w-]+)*)")
VARIABLE = re.compile(r"var\((--[\w-]+)(?:, ([^)]*))?\)")
ELEMENT = re.compile(r'<(path|text) class="([^"]*)"([^>]*>(?:[^<]*</text>)?)')
DRAWN = ("fill", "stroke", "opacity", "font-size", "font-weight", "text-anchor", "shape-rendering")


def standalone_svg(figure: Figure) -> str:
    colours = _style("svg", "")
    plot = ELEMENT.sub(_plain, figure_svg(figure, WIDTH, HEIGHT))
    place = f'<svg x="{MARGIN}" y="{MARGIN + TITLE}" width="{WIDTH}" height="{HEIGHT}" '
    width, height = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN + TITLE
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Arial, sans-serif" font-size="12">'
        f"<title>{escape(figure.title)}</title>"
        f'<rect width="{width}" height="{height}" fill="{colours["--bv-paper"]}"/>'
        f'<text x="{MARGIN}" y="{MARGIN + 13}" font-size="15" font-weight="600" '
        f'fill="{colours["--bv-ink"]}">{escape(figure.title)}</text>'
        f"{plot.replace('<svg ', place, 1)}</svg>"
    )


def _plain(element: re.Match[str]) -> str:
    tag, classes, rest = element.groups()
    style = _style(tag, classes)
    drawn = {name: value for name, value in style.items() if name.startswith(DRAWN)}
    # Where `paint-order` is unknown, a label's halo would cover it: draw it again on top.
    layers = [drawn, drawn | {"stroke": "none"}] if "paint-order" in style else [drawn]
    return "".join(
        f"<{tag} " + " ".join(f'{name}="{value}"' for name, value in layer.items()) + rest
        for layer in layers
    )


@cache
def _style(tag: str, classes: str) -> dict[str, str]:
    """The cascade, for the selectors that figure.css uses: an element and some classes."""
    matching = []
    for selectors, block in RULE.findall((ASSETS / "figure.css").read_text("utf-8")):
        for selector in selectors.replace(":root", ".bv-figure").split(", "):
            if parts := SELECTOR.fullmatch(selector):
                needed = set(parts[2].split(".")[1:])
                if parts[1] in ("", tag) and needed <= set(classes.split()):
                    matching.append(((len(needed), bool(parts[1])), block))
    style: dict[str, str] = {}
    for _, block in sorted(matching, key=lambda match: match[0]):
        style |= dict(re.findall(r"([\w-]+): ([^;]+);", block))
    style = {
        name: VARIABLE.sub(lambda used: style.get(used[1], used[2]), value).removesuffix("px")
        for name, value in style.items()
    }
    return {name: value.replace("currentColor", style["color"]) for name, value in style.items()}
