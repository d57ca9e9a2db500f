"""Each lab through each interface, at its default size and ten times that, beside its peers."""

import math
from importlib import import_module
from pathlib import Path

import measure
import parity
from biasvariance import labs
from biasvariance.experiment.address import Address
from measure import duration, median, seconds

FIRST_SEED = 90_001  # Nothing was tuned on these draws.
PEER_PATIENCE = 6.0  # A peer slower than this many seconds is not run at ten times the size.
STUDY_ALONE = """
from time import perf_counter
from biasvariance import labs
lab = labs.load({lab!r})
settings = lab.settings.parse({params!r})
start = perf_counter()
lab.study(settings)
perf_counter() - start
"""


def sizes(lab):
    parameter = lab.settings.parameters.get("sets") or lab.settings.parameters["n"]
    return [{parameter.name: min(times * parameter.default, parameter.high)} for times in (1, 10)]


def peers(lab):
    name = lab.id.replace("-", "_")
    exists = Path(__file__).with_name("peers").joinpath(f"{name}.py").exists()
    return import_module(f"peers.{name}").PEERS if exists else []


def seeded(size, repeat):
    return size | {"seed": FIRST_SEED + repeat}


def time_interfaces(lab, size, pages):
    def on_page(page):
        page.evaluate("f => probes.follow(f)", f"#{lab.id}?seed=1")  # Opens the view.
        addresses = (str(Address(lab.id, seeded(size, repeat))) for repeat in range(99))
        return median(lambda _: page.evaluate("f => probes.follow(f)", next(addresses)))

    def in_browser(repeat):
        source = STUDY_ALONE.format(lab=lab.id, params=seeded(size, repeat))
        return pages["site"].evaluate("source => probes.python(source)", source)

    def command(repeat):
        flags = (f"--{name}={value}" for name, value in seeded(size, repeat).items())
        return measure.command("run", lab.id, *flags, "--json")

    return {
        "site": on_page(pages["site"]),
        "file": on_page(pages["file"]),
        "study": median(in_browser),
        "command": median(command),
        "library": median(lambda repeat: seconds(labs.run, lab.id, **seeded(size, repeat))),
    }


def time_peer(peer, lab, size):
    def checked(repeat):
        params, theirs = seeded(size, repeat), {}
        time = seconds(lambda: theirs.update(peer.study(lab.settings.parse(params))))
        ours = parity.named_numbers(labs.run(lab.id, **params))
        assert theirs, f"{peer.name} returned nothing to compare"
        for name, value in theirs.items():
            agree = math.isclose(ours[name], value, rel_tol=peer.tolerance, abs_tol=1e-12)
            assert agree, f"{lab.id} {name}: {ours[name]}, but {peer.name} gives {value}"
        return time

    return median(checked)


def report(chosen, pages):
    interface_rows, peer_rows = [], []
    for lab in chosen:
        patient = peers(lab)
        for size in sizes(lab):
            label = [f"`{lab.id}`", " ".join(f"{value:,} {name}" for name, value in size.items())]
            times = time_interfaces(lab, size, pages)
            peak = measure.peak_allocated(lambda: labs.run(lab.id, **size))  # noqa: B023
            interface_rows.append([*label, *map(duration, times.values()), f"{peak:.0f} MB"])
            for peer in list(patient):
                time = time_peer(peer, lab, size)
                ratio = time / times["study"]
                verdict = measure.against(f"{ratio:.1f}×", f"{peer.goal:g}×", ratio >= peer.goal)
                drawn = f"{time / times['site']:.1f}×"
                peer_rows.append([*label, peer.name, duration(time), *verdict, drawn])
                if time > PEER_PATIENCE:
                    patient = [other for other in patient if other is not peer]
    ratios = ["Lab", "Size", "Peer", "Peer's time", "Browser is faster by", "Goal", "With drawing"]
    ways = ["Site", "Single file", "Browser, study alone", "Command", "Library", "Peak memory"]
    return [
        measure.markdown("The browser against native tools", ratios, peer_rows),
        measure.markdown("Each interface", ["Lab", "Size", *ways], interface_rows),
    ]
