"""A result as plain text, for a terminal."""

import textwrap

from biasvariance.drawing.numbers import cite, rounded
from biasvariance.experiment.result import Result, Table

WIDTH = 100


def result_text(result: Result) -> str:
    quantities = result.quantities
    prose = [f"{result.verdict}. {result.caption}", *result.notes]
    paragraphs = [textwrap.fill(cite(text, quantities), WIDTH) for text in prose]
    width = max(len(quantity.label) for quantity in quantities.values())
    numbers = "\n".join(
        f"{q.label:<{width}}  {rounded(q.plain, q.percent)}" for q in quantities.values()
    )
    return "\n\n".join([*map(table_text, result.tables.values()), numbers, *paragraphs])


def table_text(table: Table) -> str:
    columns = [
        [name, *(rounded(value, column.percent) for value in column.plain)]
        for name, column in table.columns.items()
    ]
    padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in columns]
    return "\n".join([table.title, *("  ".join(row) for row in zip(*padded, strict=True))])
