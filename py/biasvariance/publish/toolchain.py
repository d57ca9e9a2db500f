"""The pinned npm packages and wheels that a build needs, fetched once into the user's cache."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from biasvariance.errors import InputError
from biasvariance.sources import ASSETS, WEB

WHEEL_LIST = Path(__file__).with_name("wheels.txt")
BROWSER_PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]


def digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(c).digest() for c in contents)).hexdigest()[:16]


def cached(name: str, inputs: Iterable[Path], make: Callable[[Path], object]) -> Path:
    """Return a folder that `make` has filled. It is made again only when an input file changes."""
    key = digest(part for path in inputs for part in (path.name.encode(), path.read_bytes()))
    folder = user_cache_path("biasvariance", ensure_exists=True) / f"{name}-{key}"
    if not folder.is_dir():
        # Filled aside and renamed, so that an interrupted or concurrent build leaves no half.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():
                    raise
    return folder


def execute(program: str, *arguments: str | Path, folder: Path, stdin: str = "") -> str:
    found = shutil.which(program)
    if found is None:
        raise InputError(f"Building needs Node.js 20 or later, and “{program}” is not on the PATH.")
    done = subprocess.run(
        [found, *arguments], cwd=folder, input=stdin, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise InputError(f"The build stopped because {program} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def npm_locks() -> Sequence[Path]:
    return [WEB / "package.json", WEB / "package-lock.json"]


@cache
def node_folder() -> Path:
    """The folder that holds `node_modules`."""

    def install(folder: Path) -> None:
        print("Fetching Pyodide and PyScript, once…", file=sys.stderr)
        for lock in npm_locks():
            shutil.copy(lock, folder)
        execute("npm", "ci", "--omit=dev", "--ignore-scripts", folder=folder)

    return cached("npm", npm_locks(), install)


@cache
def wheels() -> dict[str, Path]:
    """The browser's wheels, by import name."""

    def download(folder: Path) -> None:
        options = ["--no-deps", "--only-binary=:all:", "--require-hashes", *BROWSER_PLATFORM]
        execute(sys.executable, "-m", "pip", "download", *options, "-r", WHEEL_LIST, folder=folder)

    folder = cached("wheels", [WHEEL_LIST], download)
    return {wheel.name.split("-")[0]: wheel for wheel in sorted(folder.glob("*.whl"))}


def node(script: str, *arguments: str | Path, given: object = None) -> Any:
    """Run a script from assets/build, passing and returning JSON."""
    path = ASSETS / "build" / script
    printed = execute("node", path, *arguments, folder=node_folder(), stdin=json.dumps(given))
    return json.loads(printed or "null")
