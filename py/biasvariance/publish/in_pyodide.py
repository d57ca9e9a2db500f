"""Runs inside Pyodide at build time, because only its own Python can write bytecode that it loads.

Compiles every source file under /work/root in place. If /work/imports.txt exists, it first imports
the modules named there, and lists in /work/used.txt every file that this needed.
"""

import importlib
import py_compile
import sys
from pathlib import Path

WORK = Path("/work")
ROOT = WORK / "root"
LIBRARY = "/lib/python3.14"


def list_used_files(modules: list[str]) -> None:
    sys.dont_write_bytecode = True
    sys.path.append(f"{ROOT}{LIBRARY}/site-packages")
    for name in modules:
        importlib.import_module(name)
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    paths = (file.removeprefix(str(ROOT)).replace("/lib/python314.zip", LIBRARY) for file in files)
    (WORK / "used.txt").write_text("\n".join(paths))


def compile_in_place() -> None:
    for source in list(ROOT.rglob("*.py")):
        # Docstrings are a third of the download. Only Pyodide's own modules read theirs.
        keep_docstrings = "_pyodide" in source.parts
        py_compile.compile(
            str(source),
            cfile=f"{source}c",
            dfile=str(source).removeprefix(str(ROOT)),
            doraise=True,
            optimize=0 if keep_docstrings else 2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()


if __name__ == "__main__":
    if (WORK / "imports.txt").exists():
        list_used_files((WORK / "imports.txt").read_text().split())
    compile_in_place()
