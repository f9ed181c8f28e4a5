"""What `fit --inference` adds."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.command_line.console import columns_of
from engine.messages import Message
from engine.state.scene import Prediction, Scene
from engine.state.uncertainty import intervals_at
from engine.teaching import coefficients
from engine.teaching.catalog import Catalog
from engine.teaching.numbers import show

_DIGITS, _SMALLEST_P = 7, 1e-300


def inference_facts(scene: Scene, predictions: Sequence[Prediction]) -> dict[str, Any] | None:
    if (inference := scene.analysis.inference) is None:
        return None
    weights = [row for row in inference.coefficients if row.term]
    b = next((row for row in inference.coefficients if not row.term), None)
    intervals = list(filter(None, (intervals_at(scene, guess) for guess in predictions)))
    return {
        "se_W": [row.error for row in weights],
        "p_W": [row.p for row in weights],
        "ci_W": [[row.low, row.high] for row in weights],
        "se_b": b and b.error,
        "p_b": b and b.p,
        "ci_b": b and [b.low, b.high],
        "df": inference.df,
        "residual_sd": inference.residual_sd,
        "adj_r2": inference.adjusted_r2,
        "confidence_intervals": [each.confidence.tolist() for each in intervals],
        "prediction_intervals": [each.prediction.tolist() for each in intervals],
    }


def interval_lines(scene: Scene, guess: Prediction, say: Catalog) -> Iterator[str]:
    if intervals := intervals_at(scene, guess):
        for name, (low, high) in intervals._asdict().items():
            yield "  " + say(f"sure.{name}", **coefficients.show_ends(low, high, _DIGITS))


def table_lines(scene: Scene, say: Catalog) -> Iterator[str]:
    """Or the one that says why there is no table."""
    if (inference := scene.analysis.inference) is None:
        yield say.text(scene.analysis.no_interval or Message("fit.no_points"))
        return
    rows = [[say(f"sure.column.{name}") for name in ("term", "value", "error", "low", "high", "p")]]
    for row in inference.coefficients:
        numbers = (show(value, _DIGITS) for value in (row.value, row.error, row.low, row.high))
        name, p = coefficients.name_of(scene, row.term), coefficients.show_p(row.p, _SMALLEST_P, 4)
        rows.append([say.text(cell) for cell in (name, *numbers, p)])
    widths = [max(map(columns_of, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        gaps = [" " * (width - columns_of(cell)) for cell, width in zip(cells, widths, strict=True)]
        yield "  ".join([cells[0] + gaps[0], *map(str.__add__, gaps[1:], cells[1:])])
    yield from (say.text(coefficients.summary(inference, _DIGITS)), "")
    for row, (name, *_) in zip(inference.coefficients, rows[1:], strict=True):
        yield f"{name}: {say.text(coefficients.sentence(scene, row))}"
