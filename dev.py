"""Sets up everything in .venv, then runs the lab or its tests. Needs only Python and Node.

python3 dev.py start [SERVE OPTIONS]
python3 dev.py test [PYTEST OPTIONS]
"""

import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> None:
    program = shutil.which(command[0]) or sys.exit(f"{command[0]} is needed, and was not found.")
    if status := subprocess.run([program, *command[1:]], cwd=ROOT).returncode:
        sys.exit(status)


def install(requirement: str) -> None:
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", requirement)


def install_chromium() -> None:
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    linux = sys.platform == "linux"
    if linux and os.geteuid() == 0 and platform.freedesktop_os_release()["ID"] == "debian":
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "chromium")
    else:
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def main() -> None:
    match sys.argv[1:]:
        case ["start", *options]:
            install(".")
            run(PYTHON, "-m", "biasvariance", "serve", *options)
        case ["test", *options]:
            install(".[dev]")
            run("npm", "ci", "--ignore-scripts", "--loglevel=error")
            install_chromium()
            run(PYTHON, "-m", "pytest", "--numprocesses=2", *options)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
