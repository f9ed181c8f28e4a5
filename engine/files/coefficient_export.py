"""The coefficient table for a spreadsheet, with every digit and each row's sentence."""

import codecs
import csv
import io
from pathlib import Path

from engine.files.atomic import atomic_write
from engine.files.csv_export import as_cell
from engine.messages import Message, Refusal
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.coefficients import name_of, sentence

_NUMBERS = "value", "error", "low", "high", "t", "p"


def coefficient_text(scene: Scene, say: Catalog, separator: str = "\t", ending: str = "\n") -> str:
    """By default, for the clipboard."""
    if (inference := scene.analysis.inference) is None:
        why = scene.analysis.no_interval or Message("fit.no_points")
        raise Refusal(why.key, **why.facts)

    def cell(words: str) -> str:
        return as_cell(" ".join(words.split()))

    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=separator, lineterminator=ending, quoting=csv.QUOTE_NONNUMERIC
    )
    writer.writerow(say(f"sure.column.{name}") for name in ("term", *_NUMBERS, "df", "sentence"))
    for row in inference.coefficients:
        name, words = map(say.text, (name_of(scene, row.term), sentence(scene, row)))
        numbers = (getattr(row, name) for name in _NUMBERS)
        writer.writerow([cell(name), *numbers, inference.df, cell(words)])
    return text.getvalue()


def export_coefficients(path: Path | str, scene: Scene, say: Catalog) -> None:
    text = coefficient_text(scene, say, ",", "\r\n")
    with atomic_write(path) as file:
        file.write(codecs.BOM_UTF8 + text.encode(errors="replace"))
