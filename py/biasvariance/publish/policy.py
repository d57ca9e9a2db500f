"""The content security policy, which lets the page reach no other origin."""

import base64
import hashlib
from collections.abc import Iterable


def integrity(data: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


def policy(inline_scripts: Iterable[str], *, hosted: bool) -> str:
    """A site's files come from its own origin, and the single file's from `data:` addresses."""
    files = "'self'" if hosted else "data:"
    hashes = " ".join(f"'{integrity(script.encode())}'" for script in inline_scripts)
    sources = {
        "default-src": "'none'",
        # Scripts arrive gzipped, so they run from blobs.
        "script-src": f"{files} blob: 'wasm-unsafe-eval' {hashes}",
        "worker-src": f"{files} blob:",
        "connect-src": f"{files} blob:",
        "style-src": "'unsafe-inline'",  # KaTeX places symbols with style attributes.
        "font-src": files,
        "img-src": "'self' data: blob:" if hosted else "data: blob:",
        "manifest-src": "'self'" if hosted else "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
    }
    return "; ".join(f"{directive} {allowed}" for directive, allowed in sources.items())
