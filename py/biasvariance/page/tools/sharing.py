"""A lab's state as a link, a frame, a command or a Python call, beside its files."""

import asyncio
from collections.abc import Mapping
from html import escape
from typing import Any

from pyscript import window

from biasvariance.drawing import recipes
from biasvariance.experiment.address import Address
from biasvariance.page.announcer import ANNOUNCER
from biasvariance.page.tools import dialog, exports
from biasvariance.page.views.lab import LabView

CONFIRMED_FOR = 2  # Seconds.
ON_DISK = (
    "<p>This copy is a file on this device, so its links work only here. To pass a state on, "
    "send the part from # onwards, which works after the address of any copy.</p>"
)


def copy_link(view: LabView, button: Any) -> None:
    link = _link(view, view.layout)

    def confirm(copied: bool) -> None:
        if copied:
            button.textContent = "Link copied"
            loop = asyncio.get_event_loop()
            loop.call_later(CONFIRMED_FOR, setattr, button, "textContent", "Copy link")
            ANNOUNCER.say("Link copied.")
        else:
            dialog.show("Link to this result", lambda: dialog.copyable("Link", link, rows=4))
            dialog.offer_selected(dialog.DIALOG.querySelector("textarea"))

    dialog.copy(link, confirm)


def show(view: LabView) -> None:
    result = view.result()
    dialog.show(
        "Export",
        lambda: "".join(
            [
                "<h3>Figures and tables</h3>",
                *(
                    exports.figure_row(figure, figure.title)
                    for _, figures in view.display.showing.values()
                    for figure in figures
                ),
                *map(exports.table_row, result.tables.values()),
                '<div class="saveable"><span>A handout of this lab</span>',
                dialog.button("Print", _print),
                "</div><h3>Reproduce this result</h3>",
                dialog.copyable("Link", _link(view, view.layout)),
                ON_DISK if window.location.protocol == "file:" else "",
                dialog.copyable("Command", recipes.command(view.name, view.settings)),
                dialog.copyable("Python", recipes.python_call(view.name, view.settings), rows=4),
                _embedding(view),
            ]
        ),
    )


def _link(view: LabView, layout: Mapping[str, str]) -> str:
    """Every setting is spelt out, so that the link outlives a change of defaults."""
    page: str = window.location.href.partition("#")[0]
    return page + str(Address(view.name, view.settings.values, layout))


def _print(_: Any) -> None:
    dialog.DIALOG.close()
    window.print()


def _embedding(view: LabView) -> str:
    def frame(hidden: str) -> str:
        link = _link(view, {"view": "embed"} | ({"hide": hidden} if hidden else {}))
        return (
            f'<iframe src="{escape(link)}" title="{escape(view.lab.title)}" width="100%" '
            'height="800" loading="lazy" style="border: 0"></iframe>'
        )

    def update(choices: Any) -> None:
        hidden = ",".join(box.value for box in choices.querySelectorAll(":checked"))
        choices.parentElement.querySelector("textarea").value = frame(hidden)

    boxes = "".join(
        f'<label><input type="checkbox" value="{name}"> {escape(parameter.label)}</label>'
        for name, parameter in view.settings.parameters.items()
    )
    return (
        "<details><summary>Embed in a course page</summary>"
        f"<fieldset {dialog.on_click(update)}><legend>Controls to hide</legend>{boxes}</fieldset>"
        f"{dialog.copyable('HTML', frame(''), rows=4)}</details>"
    )
