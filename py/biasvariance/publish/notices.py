"""The licence notices of everything that a build contains."""

import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from biasvariance.publish import toolchain
from biasvariance.sources import WEB


def notices(npm_folders: Iterable[str]) -> dict[str, str]:
    """Licence texts by component. `licences/` has those that their packages do not ship."""
    texts = {"Bias–Variance Lab": (WEB / "LICENSE").read_text("utf-8")}
    for path in sorted(Path(__file__).with_name("licences").iterdir()):
        texts[path.stem] = path.read_text("utf-8")
    for wheel in toolchain.wheels().values():
        with zipfile.ZipFile(wheel) as files:
            names = [name for name in files.namelist() if ".dist-info/licen" in name.lower()]
            component = " ".join(wheel.name.split("-")[:2])
            texts[component] = "\n\n".join(files.read(name).decode() for name in names)
    for name in [*npm_folders, "node_modules/katex"]:
        folder = toolchain.node_folder() / name
        package = json.loads((folder / "package.json").read_text("utf-8"))
        shipped = [path.read_text("utf-8") for path in sorted(folder.glob("[Ll][Ii][Cc][Ee][Nn]*"))]
        declared = f"Under the {package['license']} licence. The package ships no notice."
        texts[f"{package['name']} {package['version']}"] = "\n\n".join(shipped) or declared
    return texts
