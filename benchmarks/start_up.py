"""Opening the page to its first live result, beside stock PyScript merely importing numpy."""

import gzip
import hashlib
import json
import shutil
import statistics
from urllib.request import urlopen

import browsers
import measure
from biasvariance.publish import toolchain
from biasvariance.publish.build import SINGLE_FILE
from measure import MEGABYTE, against, duration

STOCK_PAGE = """<!doctype html><script type="module" src="pyscript/core.js"></script><main></main>
<script type="py"
  config='{{"interpreter": "./pyodide/pyodide.mjs", "packages": ["./pyodide/{numpy}"]}}'>
import numpy
from pyscript import document
document.querySelector("main").dataset.state = "done"
</script>"""


def write_stock_site(folder):
    """PyScript and Pyodide as published, with a lock file that points at the local micropip."""
    modules, wheels = toolchain.node_folder() / "node_modules", toolchain.wheels()
    shutil.copytree(modules / "@pyscript/core/dist", folder / "pyscript")
    pyodide = shutil.copytree(modules / "pyodide", folder / "pyodide")
    for name in ("numpy", "micropip"):
        shutil.copy(wheels[name], pyodide)
    lock = json.loads((pyodide / "pyodide-lock.json").read_text())
    checksum = hashlib.sha256(wheels["micropip"].read_bytes()).hexdigest()
    lock["packages"]["micropip"] |= {"file_name": wheels["micropip"].name, "sha256": checksum}
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    (folder / "index.html").write_text(STOCK_PAGE.format(numpy=wheels["numpy"].name))


def first_visit(browser, address):
    """Seconds to the first result with an empty cache, and the addresses fetched by then."""
    page = measure.open_page(browser, address)
    milliseconds = page.evaluate("probes.firstResult")
    entries = page.evaluate('performance.getEntriesByType("resource").map(e => e.toJSON())')
    page.context.close()
    fetched = {
        e["name"] for e in entries if e["startTime"] < milliseconds and e["responseStatus"] == 200
    }
    return milliseconds / 1000, {address, *fetched}


def gzipped_megabytes(addresses):
    """As a host that compresses would send them."""
    bodies = (urlopen(address).read() for address in addresses if address.startswith("http"))
    return sum(min(len(body), len(gzip.compress(body, 6))) for body in bodies) / MEGABYTE


def report(browser, out, addresses):
    write_stock_site(out / "stock")
    with browsers.hosted(out / "stock") as stock:
        targets = {way: f"{address}#polynomial" for way, address in addresses.items()}
        targets["stock"] = f"{stock}/"
        # Interleaved, so that a slow spell of the machine falls on all alike.
        visits = [
            {way: first_visit(browser, address) for way, address in targets.items()}
            for _ in range(measure.REPEATS)
        ]
        sizes = {way: gzipped_megabytes(visits[0][way][1]) for way in ("site", "stock")}
    times = {way: statistics.median(visit[way][0] for visit in visits) for way in targets}
    rows = []
    for way, name in (("site", "site"), ("file", "single file")):
        ratio = times["stock"] / times[way]
        figure = f"{duration(times[way])}, {ratio:.1f}× faster"
        cells = against(figure, "3×", ratio >= 3)
        rows.append([f"First live result, {name}", duration(times["stock"]), *cells])
    download = against(f"{sizes['site']:.1f} MB", "9 MB", sizes["site"] <= 9)
    rows.append(["Download until then, gzipped", f"{sizes['stock']:.1f} MB", *download])
    size = (out / SINGLE_FILE).stat().st_size / MEGABYTE
    rows.append(["The single file", "", *against(f"{size:.1f} MB", "20 MB", size <= 20)])
    return [measure.markdown("Start-up", ["", "Stock PyScript", "Ours", "Goal"], rows)]
