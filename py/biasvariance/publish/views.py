"""Every view's HTML as it first shows: each lab with its default result, and the other pages."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from biasvariance import labs
from biasvariance.drawing import markup
from biasvariance.experiment.parameters import Choice, Seed
from biasvariance.experiment.slider import slider
from biasvariance.publish import course, own_pages, prose
from biasvariance.publish.notices import notices
from biasvariance.sources import WEB

TEMPLATES = Environment(
    loader=FileSystemLoader([Path(__file__).with_name("templates"), WEB]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.tests.update(choice=lambda p: isinstance(p, Choice), seed=lambda p: isinstance(p, Seed))


class View(NamedTuple):
    """`chapter` is its heading in the contents; a view without one is not listed there."""

    id: str
    title: str
    chapter: str
    html: str


def views(npm_folders: Iterable[str]) -> list[View]:
    """In reading order. The first is what an address without a fragment opens."""
    drafts = [
        *map(_course_view, course.opening_pages()),
        *map(_lab_view, labs.texts()),
        _page("data", "Diagnose your table", own_pages.CHAPTER, **own_pages.DATA),
        _page("own-model", "Write your own model", own_pages.CHAPTER, **own_pages.OWN_MODEL),
        *map(_course_view, course.closing_pages()),
        _page("check", "Check this device", "", labs=labs.load_all()),
        _page("licences", "Licences", "", notices=notices(npm_folders)),
    ]
    typeset = prose.typeset([view.html for view in drafts])
    return [view._replace(html=html) for view, html in zip(drafts, typeset, strict=True)]


def _page(name: str, title: str, chapter: str, **context: object) -> View:
    html = TEMPLATES.get_template(f"{name}.html").render(id=name, title=title, **context)
    return View(name, title, chapter, html)


def _course_view(page: course.CoursePage) -> View:
    html = TEMPLATES.get_template(page.template).render(
        page.context, id=page.name, title=page.title
    )
    return View(page.name, page.title, "Guides", html)


def _lab_view(name: str) -> View:
    lab = labs.load(name)
    settings = lab.settings.parse({})
    order = list(labs.texts())
    following = order[order.index(name) + 1 :]
    html = TEMPLATES.get_template("lab.html").render(
        lab=lab,
        settings=settings,
        result=lab.result(settings),
        depths=prose.sections(labs.texts()[name].read_text("utf-8")),
        next_lab=labs.load(following[0]) if following else None,
        markup=markup,
        slider=slider,
    )
    chapter = next((title for title, ids in labs.CHAPTERS.items() if name in ids), "More labs")
    return View(name, lab.title, chapter, html)
