"""What makes the site installable, and able to run with no network after one visit."""

import json
from pathlib import Path

from biasvariance.publish import toolchain
from biasvariance.publish.policy import integrity
from biasvariance.sources import ASSETS

MANIFEST = {
    "name": "Bias–Variance Lab",
    "short_name": "Bias–Variance",
    "start_url": "./",
    "display": "standalone",
    "background_color": "#fffefb",
    "theme_color": "#15558c",
}


def make_installable(site: Path, icon: str) -> None:
    """Add the manifest and the service worker to a finished site. `icon` is an address in it."""
    manifest, page = site / "manifest.json", site / "index.html"
    icons = [{"src": icon, "sizes": "512x512", "type": "image/png"}]
    manifest.write_text(json.dumps(MANIFEST | {"icons": icons}), "utf-8")
    files = {
        path.relative_to(site).as_posix(): integrity(path.read_bytes())
        for path in [manifest, *sorted((site / "lab-files").iterdir())]
    }
    worker, html = (ASSETS / "boot/service-worker.js").read_bytes(), page.read_bytes()
    version = toolchain.digest([worker, html, json.dumps(files).encode()])
    before, end, after = html.rpartition(b"</body>")
    page.write_bytes(
        before + f'<template data-version="{version}"></template>'.encode() + end + after
    )
    build = json.dumps({"version": version, "files": files})
    (site / "service-worker.js").write_bytes(f"self.build = {build};\n".encode() + worker)
