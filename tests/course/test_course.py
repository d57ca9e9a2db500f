"""What the lesson and the claims say is true of the numbers, and their links lead somewhere."""

import re
from pathlib import Path

import pytest

from biasvariance import labs
from biasvariance.course.evidence import CITATION
from biasvariance.course.questions import FOLDER, gathered, questions
from biasvariance.experiment.address import Address
from biasvariance.publish.prose import markdown

GUIDE = Path(__file__).parents[2] / "docs/teaching.md"
NUMBERED = {"lesson": "step", "claims": "claim"}
every_question = pytest.mark.parametrize(
    "question", [*questions("claims"), *questions("lesson")], ids=lambda question: question.title
)


def reseeded(address, seed):
    view, query, _ = Address.parse(address)
    return str(Address(view, {**query, "seed": seed}))


@every_question
@pytest.mark.parametrize("seed", range(3))
def test_the_verdict_is_true_of_the_numbers(question, seed):
    evidence = gathered({name: reseeded(to, seed) for name, to in question.runs.items()}, [])
    assert question.holds
    for comparison in question.holds:
        numbers = CITATION.sub(lambda match: repr(evidence.quantity(match[1]).plain), comparison)
        assert eval(numbers) is True, (comparison, numbers)


@every_question
def test_it_is_complete(question):
    evidence = gathered(question.runs, question.figures)
    assert question.answer in question.options
    assert len(evidence.figures) == len(question.figures) > 0
    assert set(question.links) == set(question.runs)
    explanation = evidence.cite(markdown(question.explanation))
    assert "<data" in explanation
    assert "{" not in explanation
    assert 'value="null"' not in explanation


def test_a_rate_is_cited_as_a_count():
    evidence = gathered({"run": "#knn?n=50&sets=2"}, [])
    mistakes = 50 * labs.run("knn", n=50, sets=2).numbers["train_error"]
    assert evidence.quantity("run.train_error×n").plain == mistakes


def test_the_lesson_visits_every_lab_in_the_time_that_the_guide_gives():
    steps = questions("lesson")
    visited = {Address.parse(to).view for step in steps for to in step.runs.values()}
    assert visited == {name for chapter in labs.CHAPTERS.values() for name in chapter}
    assert sum(step.minutes for step in steps) == 90
    listed = re.findall(
        r"^\| `#lesson\?step=(\d+)` (.*?) \| (\d+) ", GUIDE.read_text("utf-8"), re.M
    )
    assert listed == [(str(n), s.title, str(s.minutes)) for n, s in enumerate(steps, start=1)]


@pytest.mark.parametrize("path", [GUIDE, FOLDER / "glossary.md"], ids=lambda path: path.name)
def test_addresses_are_valid(path):
    addresses = re.findall(r"[`(](#[a-z][^`)]*)", path.read_text("utf-8"))
    assert len(addresses) > 20
    for view, query, _ in map(Address.parse, addresses):
        if view not in NUMBERED:
            labs.load(view).settings.parse(query)
        elif query:
            assert 1 <= int(query[NUMBERED[view]]) <= len(questions(view))
