"""The content security policy, which lets the page reach no other origin."""

import base64
import hashlib


def integrity(data: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(data).digest()).decode()


def policy(boot: str, *, hosted: bool) -> str:
    """A site's files come from its own origin, and the single file's from `data:` addresses."""
    files = "'self'" if hosted else "data:"
    sources = {
        "default-src": "'none'",
        # The boot script unpacks all the others, and runs them from blobs.
        "script-src": f"'{integrity(boot.encode())}' blob: 'wasm-unsafe-eval'",
        "worker-src": "'self' blob:" if hosted else "blob:",
        "connect-src": f"{files} blob:",
        "style-src": "'unsafe-inline'",  # KaTeX places symbols with style attributes.
        "font-src": files,
        "img-src": "'self' data: blob:" if hosted else "data: blob:",
        "manifest-src": "'self'" if hosted else "'none'",
        "base-uri": "'none'",
        "form-action": "'none'",
    }
    return "; ".join(f"{directive} {allowed}" for directive, allowed in sources.items())
