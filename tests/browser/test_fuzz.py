"""A thousand random changes, none waiting for the last one's result."""

import random

import cases
import parity
from biasvariance import labs
from biasvariance.errors import InputError
from biasvariance.experiment.address import Address
from biasvariance.experiment.parameters import Choice, Number
from browsers import settle

CHANGES = 1000
SWITCHES = 0.08
PLAY = """async steps => {
    const main = document.querySelector("main");
    for (const step of steps) {
        if (step.fragment) {
            if (location.hash !== step.fragment) {
                await new Promise(arrived => {
                    main.addEventListener("navigated", arrived, { once: true });
                    location.hash = step.fragment;
                });
            }
        } else {
            const control = main.querySelector(`[data-control="${step.name}"] [name]`);
            if (!control) throw Error(`${JSON.stringify(step)} came in ${location.hash}`);
            control.value = step.value;
            for (const type of ["input", "change"]) {
                control.dispatchEvent(new Event(type, { bubbles: true }));
            }
        }
        if (step.turn) await new Promise(resume => setTimeout(resume));
        if (main.dataset.state === "error") {
            throw Error(JSON.stringify(step) + document.getElementById("problem").textContent);
        }
    }
}"""
PYTHON_MEMORY = """async () => {
    const python = await biasvariance.python;
    const objects = python.runPython("import gc; gc.collect(); len(gc.get_objects())");
    return { objects, wasm: python._module.HEAP8.length };
}"""


def random_steps(chance):
    """Yield each step with the lab and settings that it should lead to."""
    lab = None
    while True:
        step = {"turn": chance.random() < 0.7}  # Otherwise the next comes in the same task.
        if lab is None or chance.random() < SWITCHES:
            lab = chance.choice([other for other in labs.load_all() if other is not lab])
            settings = cases.quick(lab)
            yield step | {"fragment": str(Address(lab.id, settings.changed))}, lab, settings
            continue
        controls = [p for p in settings.parameters.values() if isinstance(p, Number | Choice)]
        parameter = chance.choice(controls)
        value = cases.random_value(parameter, settings.values, chance)
        try:
            settings = settings.moved(parameter.name, value)
        except InputError:
            continue
        yield step | {"name": parameter.name, "value": value}, lab, settings


def play(page, played):
    page.evaluate(PLAY, [step for step, _, _ in played])
    settle(page)
    _, lab, settings = played[-1]
    address = Address.parse(page.evaluate("location.hash"))
    assert (address.view, lab.settings.parse(address.query).values) == (lab.id, settings.values)
    parity.assert_matches_url(page)


def memory(page):
    """Measured on a still page, with the dozen kept studies, which vary in size, dropped."""
    page.evaluate(PLAY, [{"fragment": "#licences"}])
    page.evaluate("""async () => (await biasvariance.python).runPython(
        "from biasvariance.page import studies; studies._finished.clear()")""")
    devtools = page.context.new_cdp_session(page)
    for _ in range(2):  # Python and JavaScript each hold objects of the other.
        python = page.evaluate(PYTHON_MEMORY)
        devtools.send("HeapProfiler.collectGarbage")
    counters = devtools.send("Memory.getDOMCounters")
    return python | counters | {"script": devtools.send("Runtime.getHeapUsage")["usedSize"]}


def test_no_error_the_right_numbers_and_no_leak(fresh_page, addresses):
    errors = []
    fresh_page.on("pageerror", errors.append)
    fresh_page.on("console", lambda m: m.type == "error" and errors.append(m.text))
    fresh_page.goto(addresses["file"])
    settle(fresh_page)
    steps = random_steps(random.Random(0))
    played = [next(steps) for _ in range(CHANGES)]
    play(fresh_page, played)
    before = memory(fresh_page)
    # By now every module and cache has been touched, so what a repeat adds is a leak.
    play(fresh_page, played[: CHANGES // 2])
    after = memory(fresh_page)
    print(before, after)
    assert errors == []
    assert after["wasm"] < 300e6
    allowed = {"objects": 1.01, "nodes": 1.01, "jsEventListeners": 1, "script": 1.1, "wasm": 1.25}
    assert [name for name in allowed if after[name] > allowed[name] * before[name]] == []
