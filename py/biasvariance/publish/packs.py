"""Python for the browser, precompiled and packed so that start-up parses and unzips nothing.

The page starts from `python.pack`, the library files that it imports, and `app.pack`, this package.
The worker adds `more.pack`, the rest of the standard library and numpy with micropip, and
`worker.pack`, the rest of this package. A wheel or a sample table is fetched when it is needed.
"""

import gzip
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from biasvariance.publish import toolchain
from biasvariance.publish.samples import SAMPLES
from biasvariance.sources import ASSETS, PACKAGE
from biasvariance.worker import ON_DEMAND

LIBRARY = "lib/python3.14"
SITE_PACKAGES = f"{LIBRARY}/site-packages"
SCRIPT = Path(__file__).with_name("in_pyodide.py")

# What the page may import, beyond what Pyodide starts with.
PAGE_IMPORTS = """
    asyncio base64 bisect collections csv dataclasses functools heapq html inspect itertools json
    math numpy numpy.ma numpy.random numpy.typing pathlib pyodide.code pyodide.ffi re shlex textwrap
    traceback typing urllib.parse zlib
"""
# Never of use in the browser, even to a user's own model.
LEFT_OUT = ("tests", "f2py", "_pyinstaller", "_examples", "pydoc_data", "_pyrepl", "xmlrpc")
# Nor are these: they need processes, sockets or a terminal, or serve to develop Python itself.
NO_USE = """
    argparse bdb cmd code compileall configparser cProfile doctest ftplib getpass imaplib mailbox
    modulefinder multiprocessing netrc optparse pdb pickletools plistlib poplib profile pstats
    pyclbr pydoc smtplib socketserver tabnanny trace unittest wave wsgiref xml zipapp
    _pydatetime _pyio site-packages/numpy/conftest site-packages/numpy/testing
"""
NOT_FOR_THE_BROWSER = ("publish", "web", "cli.py", "__main__.py", "__pycache__")
WORKER_ONLY = ("diagnosis", "own_model", "tables", "worker")
STYLES = ("figure.css", "result.css")  # Exports and reports embed these.


def compress(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


def runtime_parts() -> dict[str, bytes]:
    inputs = [*toolchain.npm_locks(), toolchain.WHEEL_LIST, SCRIPT, Path(__file__)]
    folder = toolchain.cached("runtime", inputs, _make_runtime)
    return {part.name: part.read_bytes() for part in sorted(folder.iterdir())}


def on_demand_parts() -> dict[str, bytes]:
    parts = {name: compress(sample.contents()) for name, sample in SAMPLES.items()}
    for name in ON_DEMAND:
        wheel = toolchain.wheels()[name]
        parts[f"{name}.pack"] = _pack(wheel.parent, [wheel])  # A wheel must keep its file name.
    return parts


def app_parts() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        package = root / SITE_PACKAGES / PACKAGE.name
        shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns(*NOT_FOR_THE_BROWSER))
        for text in package.glob("labs/*.md"):
            text.write_bytes(b"")  # Only their names are read, to list the labs.
        (package / "web" / "assets").mkdir(parents=True)
        for name in STYLES:
            shutil.copy(ASSETS / name, package / "web" / "assets")
        _compile(root)
        later = [file for name in WORKER_ONLY for file in _files(package / name)]
        first = sorted(set(_files(root)) - set(later))
        return {"app.pack": _pack(root, first), "worker.pack": _pack(root, later)}


def _make_runtime(folder: Path) -> None:
    modules = toolchain.node_folder() / "node_modules"
    (folder / "python.wasm").write_bytes(
        compress((modules / "pyodide/pyodide.asm.wasm").read_bytes())
    )
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        _extract(modules / "pyodide/python_stdlib.zip", root / LIBRARY)
        for name in ("numpy", "micropip"):
            _extract(toolchain.wheels()[name], root / SITE_PACKAGES)
        for docstrings in (root / SITE_PACKAGES).glob("numpy/_core/_add_newdocs*.py"):
            docstrings.write_bytes(b"")  # All that they do is attach help texts, slowly.
        pyscript = root / SITE_PACKAGES / "pyscript"
        shutil.copytree(modules / "@pyscript/core/src/stdlib/pyscript", pyscript)
        Path(scratch, "imports.txt").write_text(PAGE_IMPORTS)
        _compile(root)
        used = Path(scratch, "used.txt").read_text().split()
        needed = {root / name.lstrip("/").replace(".py", ".pyc") for name in used}
        files = _files(root)
        first = [file for file in files if file in needed or pyscript in file.parents]
        (folder / "python.pack").write_bytes(_pack(root, first))
        useless = {root / LIBRARY / name for name in NO_USE.split()}
        more = [file for file in files if useless.isdisjoint([file.with_suffix(""), *file.parents])]
        (folder / "more.pack").write_bytes(_pack(root, sorted(set(more) - set(first))))


def _extract(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as files:
        wanted = [
            name
            for name in files.namelist()
            if name.endswith((".py", ".so")) and not set(name.split("/")) & set(LEFT_OUT)
        ]
        files.extractall(folder, wanted)


def _compile(root: Path) -> None:
    shutil.copy(SCRIPT, root.parent / "script.py")
    toolchain.node("in-pyodide.js", root.parent)


def _files(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.is_file())


def _pack(root: Path, files: Iterable[Path]) -> bytes:
    """The format that assets/boot/pyodide.js unpacks."""
    contents = {"/" + file.relative_to(root).as_posix(): file.read_bytes() for file in files}
    index = json.dumps([[path, len(data)] for path, data in contents.items()])
    return compress(b"".join([index.encode(), b"\n", *contents.values()]))
