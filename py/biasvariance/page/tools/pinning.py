"""Keeps one result on the page, so that the next can be compared with it."""

from html import escape

from biasvariance.drawing import markup
from biasvariance.drawing.comparison import Pin
from biasvariance.drawing.numbers import cite
from biasvariance.experiment.address import Address
from biasvariance.experiment.parameters import Choice
from biasvariance.experiment.settings import Settings
from biasvariance.page.announcer import ANNOUNCER
from biasvariance.page.view import MAIN
from biasvariance.page.views.lab import LabView


def pin(view: LabView) -> None:
    result = view.result()
    address = Address(view.name, view.settings.changed, view.layout)
    reading = cite(f"{result.verdict}. {result.caption}", result.quantities)
    panel = MAIN.querySelector(".pinned")
    panel.innerHTML = (
        f'<p>Pinned: <a href="{escape(str(address))}">{escape(_in_words(view.settings))}</a>. '
        "Its lines show broad and pale. "
        '<button type="button" data-action="unpin" aria-keyshortcuts="U">Unpin</button></p>'
        f"<details><summary>The pinned figures</summary><p>{escape(reading)}</p>"
        f'<div class="figures">{"".join(map(markup.figure_html, result.figures))}</div></details>'
    )
    panel.hidden, view.display.pin = False, Pin(result)
    view.on_resize()
    ANNOUNCER.say("Pinned. Change a setting to compare.")


def unpin(view: LabView) -> None:
    panel = MAIN.querySelector(".pinned")
    panel.innerHTML, panel.hidden, view.display.pin = "", True, None
    for button in MAIN.querySelectorAll('[data-action="pin"]'):
        button.focus()  # Only the one that shows can take it.
    view.on_resize()
    ANNOUNCER.say("Unpinned.")


def _in_words(settings: Settings) -> str:
    """The main settings, and any folded ones that have been changed."""
    words = []
    for name, parameter in settings.parameters.items():
        value = settings.values[name]
        if not parameter.folded or name in settings.changed:
            shown = parameter.choices[value] if isinstance(parameter, Choice) else str(value)
            words.append(f"{parameter.label} {shown if len(shown) <= 40 else shown[:40] + '…'}")
    return ", ".join(words)
