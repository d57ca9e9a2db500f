"""The pages that teach through the labs, with the evidence that they cite already computed."""

from collections.abc import Mapping
from typing import NamedTuple

from biasvariance import labs
from biasvariance.course.questions import gathered, questions, text
from biasvariance.drawing import markup
from biasvariance.publish import prose

START_RUNS = {"flexible": "#polynomial?degree=7"}
START_FIGURES = ["flexible.0", "flexible.1"]


class CoursePage(NamedTuple):
    """`context` fills in the template."""

    name: str
    title: str
    template: str
    context: Mapping[str, object]


def opening_pages() -> list[CoursePage]:
    asking = {"gathered": gathered, "markdown": prose.markdown}
    start = {
        "sections": prose.sections(text("start.md")),
        "runs": START_RUNS,
        "figures": START_FIGURES,
        "drawn": [
            markup.figure_html(figure, live=True)
            for figure in gathered(START_RUNS, START_FIGURES).figures
        ],
        "chapters": {
            chapter: [labs.load(name) for name in names if name in labs.texts()]
            for chapter, names in labs.CHAPTERS.items()
        },
    }
    return [
        CoursePage("start", "Start here", "start.html", start),
        CoursePage(
            "lesson", "Guided lesson", "lesson.html", asking | {"steps": questions("lesson")}
        ),
        CoursePage("claims", "Ten claims", "claims.html", asking | {"claims": questions("claims")}),
    ]


def closing_pages() -> list[CoursePage]:
    return [
        CoursePage(name, title, "text.html", {"body": prose.markdown(text(f"{name}.md"))})
        for name, title in {"glossary": "Glossary", "reading": "Further reading"}.items()
    ]
