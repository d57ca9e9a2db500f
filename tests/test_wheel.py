"""A wheel, installed away from the checkout, has every command."""

import json
import os
import subprocess
import sys
from urllib.request import urlopen

from reference import ROOT


def test_an_installed_wheel_lists_runs_builds_and_serves(tmp_path):
    target = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target, ROOT]
    subprocess.run(pip, check=True)
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target)}, "text": True}

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], **elsewhere)

    sources = python("-c", "from biasvariance.sources import WEB; print(WEB)")
    assert sources.startswith(str(target))
    assert "polynomial" in python("-m", "biasvariance", "labs")
    result = json.loads(python("-m", "biasvariance", "run", "polynomial", "--json"))
    assert result["numbers"]["best_degree"] == 3

    # `serve` runs `build` first.
    serve = [sys.executable, "-m", "biasvariance", "serve", "--no-browser"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, **elsewhere) as server:
        try:
            address = server.stdout.readline().split()[4]
            assert address.startswith("http://127.0.0.1:")
            with urlopen(address) as response:
                assert b'data-name="bias2"' in response.read()
        finally:
            server.terminate()
