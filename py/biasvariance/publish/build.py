"""One page, written twice: with its parts beside it as a site, and with them inside it."""

import base64
import json
import re
import shutil
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from biasvariance.errors import InputError
from biasvariance.publish import packs, toolchain
from biasvariance.publish.offline import make_installable
from biasvariance.publish.policy import policy
from biasvariance.publish.views import TEMPLATES, View, views
from biasvariance.sources import ASSETS, WEB

SINGLE_FILE = "bias-variance-lab.html"
STYLES = (
    "figure.css",
    "result.css",
    "page.css",
    "lab.css",
    "course.css",
    "tools.css",
    "layouts.css",
    "points.css",
    "own.css",
)
MEDIA_TYPES = {".svg": "image/svg+xml", ".woff2": "font/woff2"}
KATEX_FONT = re.compile(r"src:url\(fonts/([\w-]+\.woff2)\)[^;}]*")

# Gives a file's address from its name and contents.
Link = Callable[[str, bytes], str]


class Page(NamedTuple):
    """`parts` are the gzipped files that assets/boot/parts.js loads."""

    views: Sequence[View]
    boot: str
    parts: Mapping[str, bytes]


def build(out: Path, *, installable: bool = True) -> tuple[Path, Path]:
    """Write the site and the single file into `out`, and return their paths.

    Browsers keep an `installable` site, and open their copy of it first.
    """
    site, single_file = out / "site", out / SINGLE_FILE
    if site.exists() and any(site.iterdir()) and not (site / "lab-files").is_dir():
        raise InputError(f"{site} holds files that are not from a build. Choose another folder.")
    site.mkdir(parents=True, exist_ok=True)
    page = _assemble()
    inlined = {name: base64.b64encode(data).decode() for name, data in page.parts.items()}
    single_file.write_bytes(_html(page, _data_url, parts={}, inlined=inlined))
    _write_site(page, site, installable)
    shutil.copy(single_file, site)
    return site, single_file


def _assemble() -> Page:
    bundled = toolchain.node("bundle.js")
    scripts = bundled["scripts"]
    boot = scripts.pop("boot.js")
    parts = {name: packs.compress(source.encode()) for name, source in scripts.items()}
    parts |= packs.runtime_parts() | packs.app_parts() | packs.on_demand_parts()
    return Page(views(bundled["packages"]), boot, parts)


def _write_site(page: Page, site: Path, installable: bool) -> None:
    shutil.rmtree(site / "lab-files", ignore_errors=True)
    (site / "lab-files").mkdir()

    def link(name: str, data: bytes) -> str:
        # The hash in the name lets any cache keep a file for ever without mixing versions.
        address = f"./lab-files/{toolchain.digest([data])}-{name}"
        (site / address).write_bytes(data)
        return address

    # Not ".gz", which some hosts would inflate on the way.
    parts = {
        name: {"address": link(f"{name}.bin", data), "size": len(data)}
        for name, data in page.parts.items()
    }
    icon = link("icon.png", (ASSETS / "icon.png").read_bytes()) if installable else ""
    (site / "index.html").write_bytes(_html(page, link, parts=parts, inlined={}, app_icon=icon))
    (site / ".nojekyll").touch()
    if installable:
        make_installable(site, icon)


def _data_url(name: str, data: bytes) -> str:
    return f"data:{MEDIA_TYPES[Path(name).suffix]};base64,{base64.b64encode(data).decode()}"


def _html(
    page: Page,
    link: Link,
    *,
    parts: Mapping[str, object],
    inlined: Mapping[str, str],
    app_icon: str = "",
) -> bytes:
    config = tomllib.loads((WEB / "pyscript.toml").read_text("utf-8"))
    chapters: dict[str, list[View]] = {}
    for view in page.views:
        if view.chapter:
            chapters.setdefault(view.chapter, []).append(view)
    html = TEMPLATES.get_template("index.html").render(
        policy=policy(page.boot, hosted=bool(parts)),
        app_icon=app_icon,
        single_file=SINGLE_FILE if parts else "",
        views=page.views,
        chapters=chapters,
        icon=_data_url("icon.svg", (ASSETS / "icon.svg").read_bytes()),
        style=_style(link),
        pyscript_config=json.dumps(config),
        boot=page.boot,
        parts=parts,
        inlined=inlined,
    )
    return html.encode()


def _style(link: Link) -> str:
    katex = toolchain.node_folder() / "node_modules/katex/dist"

    def font(match: re.Match[str]) -> str:
        return f"src:url({link(match[1], (katex / 'fonts' / match[1]).read_bytes())})"

    mathematics = KATEX_FONT.sub(font, (katex / "katex.min.css").read_text("utf-8"))
    return mathematics + "".join((ASSETS / name).read_text("utf-8") for name in STYLES)
