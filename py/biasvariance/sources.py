"""Where the page's source files are: beside `py/` in a checkout, inside the package otherwise."""

from pathlib import Path

PACKAGE = Path(__file__).parent
WEB = PACKAGE / "web" if (PACKAGE / "web").is_dir() else PACKAGE.parents[1]
ASSETS = WEB / "assets"
