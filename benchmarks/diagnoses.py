"""Work on a user's table: beside mlxtend and scikit-learn, and through each interface."""

import base64
import time
from pathlib import Path

import numpy as np

import biasvariance
import browsers
import measure
import own_pages
import reference
from biasvariance.publish import toolchain
from measure import duration, median, seconds
from table_peers import TABLE_PEERS

SIZES = (1000, 10_000, 100_000)
# Gives the page's Python what the worker has, so that our side can be called there by name.
EQUIP = """async files => {
    const python = await biasvariance.python;
    for (const [name, encoded] of Object.entries(files)) {
        python.FS.writeFile(name, Uint8Array.fromBase64(encoded));
    }
    for (const name of ["more.pack", "worker.pack"]) {
        python.FS.writeFile(name, await biasvariance.partBytes(name));
    }
    python.runPython(`
import importlib, json, sys
from pathlib import Path
for name in ("more.pack", "worker.pack"):
    with open(name, "rb") as pack:
        for path, size in json.loads(pack.readline()):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(pack.read(size))
importlib.invalidate_caches()
import zipfile
zipfile.ZipFile("chardet.whl").extractall()
importlib.invalidate_caches()
from time import perf_counter
from table_peers import TABLE_PEERS
def timed(index):
    table = Path(f"table-{index}").read_bytes()
    start = perf_counter()
    numbers = TABLE_PEERS[index].ours(table)
    return json.dumps([perf_counter() - start, numbers])
`);
}"""


def equipped_page(browser, address):
    page = measure.open_page(browser, address)
    paths = {f"table-{i}": reference.FOLDER / peer.file for i, peer in enumerate(TABLE_PEERS)}
    paths["table_peers.py"] = Path(__file__).with_name("table_peers.py")
    paths["chardet.whl"] = toolchain.wheels()["chardet"]
    page.evaluate(EQUIP, {n: base64.b64encode(p.read_bytes()).decode() for n, p in paths.items()})
    return page


def beside_peer(page, index, peer):
    table, ours, theirs = (reference.FOLDER / peer.file).read_bytes(), {}, {}

    def in_browser(_):
        call = "async source => JSON.parse(await probes.python(source))"
        taken, numbers = page.evaluate(call, f"timed({index})")
        ours.update(numbers)
        return taken

    our_time = median(in_browser)
    their_time = median(lambda _: seconds(lambda: theirs.update(peer.theirs(table))))
    gap, ratio = peer.gap(ours, theirs), their_time / our_time
    assert gap <= peer.tolerance, f"{peer.work} differs from {peer.name} by {gap}"
    verdict = measure.against(f"{ratio:.1f}×", f"{peer.goal:g}×", ratio >= peer.goal)
    return [peer.work, duration(our_time), peer.name, duration(their_time), *verdict, f"{gap:.0e}"]


def through_each_interface(rows, out, pages):
    """Five inputs and a curved response, drawn for this purpose alone."""
    *inputs, noise = np.random.default_rng(rows).normal(size=(6, rows)).round(4)
    x, y = np.column_stack(inputs), np.sin(2 * inputs[0]) + inputs[1] * inputs[2] + noise / 2
    path = out / f"{rows}.csv"
    np.savetxt(path, np.column_stack([x, y]), "%.4f", ",", header="a,b,c,d,e,y", comments="")

    def on_page(page):
        start = time.perf_counter()
        own_pages.drop(page, path.name, path.read_bytes())
        if page.input_value("main [name=target]") != "y":
            own_pages.choose(page, target="y")
        return time.perf_counter() - start

    times = [
        *map(on_page, pages),
        measure.command("diagnose", path, "--target", "y", "--json"),
        seconds(biasvariance.diagnose, "auto", x, y),
    ]
    peak = measure.peak_allocated(lambda: biasvariance.diagnose("auto", x, y))
    return [f"{rows:,}", *map(duration, times), f"{peak:.0f} MB"]


def report(browser, out, addresses):
    if reference.FOLDER.is_dir():
        page = equipped_page(browser, addresses["site"])
        rows = [beside_peer(page, index, peer) for index, peer in enumerate(TABLE_PEERS)]
        page.context.close()
        header = ["Work", "Browser", "Peer", "Peer's time", "Faster by", "Goal", "Agreement"]
        yield measure.markdown("Tables, against native tools", header, rows)
    pages = [measure.open_page(browser, address) for address in addresses.values()]
    for page in pages:
        own_pages.drop(page, "starts the worker.csv", own_pages.table())
        browsers.settle(page)
    rows = [through_each_interface(size, out, pages) for size in SIZES]
    header = ["Rows", "Site", "Single file", "Command", "Library", "Peak memory"]
    yield measure.markdown("A whole diagnosis, through each interface", header, rows)
