"""Tables whose variables run across, such as those with a column for each year."""

import re

import numpy as np

from engine.files.reader.columns import Heading
from engine.files.reader.grid import Grid, Row, check_extent
from engine.files.reader.spelling import is_period


def runs_across(headings: list[Heading], header: Row | None, rows: int) -> bool:
    """Under names that are periods, or under none, in a few long rows that each have a label."""
    names = [heading.column.name for heading in headings if heading.kind != "text"]
    if header is None:
        return headings[0].kind == "text" and len(names) == len(headings) - 1 > max(rows, 2) + 1
    periods = sum(is_period(name) or is_period(name.split()[0]) for name in names)
    return periods > 2 and 2 * periods > len(names)


def _names(labels: list[list[str]], count: int) -> list[str]:
    """From the first column of labels that tells the rows apart, or else from all that vary."""
    for column in labels:
        if len(set(column)) == count and all(column):
            return column
    varied = [column for column in labels if len(set(column)) > 1] or [[""] * count]
    return [" ".join(filter(None, parts)) for parts in zip(*varied, strict=True)]


def transposed(body: Grid, headings: list[Heading], titles: list[str]) -> Grid:
    """Its first row holds the names, and the others' lines are their columns in the file."""
    check_extent(len(headings), len(body) + 1)
    labels = [heading for heading in headings if heading.kind == "text" and heading.sample]
    positions = [heading.position for heading in headings if heading.kind != "text"]
    names = _names([body.column(label.position).texts() for label in labels], len(body))
    periods = [re.sub(r"^[XY](?=\d{4}$)| ?\[YR\d+\]", "", titles[at]) for at in positions]
    padded = body[np.append(0, np.arange(len(body)))].replacing({0: [*periods, ""]})
    corner = padded.firsts[0] + np.arange(len(positions))
    rows = [np.append(first, body.indices(at)) for first, at in zip(corner, positions, strict=True)]
    # The empty cell that pads `body` is still empty among the cells of `padded`.
    cells = padded.cells[np.concatenate([*rows, [len(padded.cells) - 1]])]
    width, count = len(body) + 1, len(positions) + 1
    firsts, lines = (np.arange(count) - 1) * width, np.array([0, *(at + 1 for at in positions)])
    title = titles[labels[0].position] if labels else ""
    grid = Grid(cells, firsts, np.full(count, width), lines, body.separator)
    return grid.replacing({0: [title, *names]})
