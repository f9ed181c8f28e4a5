"""The parts of a script put together: as text, a .py file or a notebook."""

from itertools import count
from pathlib import Path

import msgspec

from engine.files.atomic import atomic_write, writing
from engine.files.code.figure import needs_font, plot
from engine.files.code.groups import groups
from engine.files.code.inference import inference, inference_imports
from engine.files.code.learning import learning, solver_imports
from engine.files.code.plan import Lines, Plan, comment, quoted
from engine.files.code.points import holdout, is_inline, points
from engine.files.code.results import prediction, scores, sklearn_metrics
from engine.files.csv_export import data_csv
from engine.messages import Message
from engine.progress import Progress, unwatched
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog

_CSV_NAME = "data.csv"  # in a script that is only shown or copied


def _imports(plan: Plan) -> Lines:
    lines = ["import matplotlib.pyplot as plt", "import numpy as np"]
    if needs_font(plan):
        lines += ["from matplotlib import font_manager"]
    lines += solver_imports(plan)
    if plan.uses_sklearn:
        lines += [f"from sklearn.metrics import {', '.join(sklearn_metrics(plan))}"]
    return lines + inference_imports(plan)


def _parts(scene: Scene, say: Catalog, csv_name: str, *, is_file: bool = False) -> list[str]:
    """Only a .py file knows where it is, and so finds its CSV from any folder."""
    if scene.score is None:
        problem = scene.analysis.problem or Message("fit.no_points")
        return ["\n".join([*comment(say("code.nothing")), "#", *comment(say.text(problem))])]
    plan = Plan(scene, scene.score.fit, say, scene.display.code_style == "sklearn")
    imports, csv_path = _imports(plan), quoted(csv_name)
    if is_file and not is_inline(scene.data):
        imports = ["from pathlib import Path", "", *imports]
        csv_path = f"Path(__file__).with_name({csv_path})"
    parts = (
        imports,
        points(plan, csv_name, csv_path),
        holdout(plan),
        *learning(plan),
        scores(plan),
        prediction(plan),
        inference(plan),
        groups(plan),
        plot(plan),
    )
    return ["\n".join(lines) for lines in parts if lines]


def script(scene: Scene, say: Catalog) -> str:
    """In the style that `scene.display` names. With nothing to fit, a comment that says why."""
    return "\n\n".join(_parts(scene, say, _CSV_NAME)) + "\n"


def _notebook(parts: list[str]) -> bytes:
    empty: dict = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [empty | {"source": part.splitlines(keepends=True)} for part in parts]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}
    return msgspec.json.format(msgspec.json.encode(book), indent=1)


def _csv_beside(path: Path, scene: Scene, say: Catalog, progress: Progress) -> Path:
    """Writes under the first name that is free, unless one already holds these very points."""
    for attempt in count(1):
        csv = path.with_name(f"{path.stem}-data{f'-{attempt}' * (attempt > 1)}.csv")
        pieces = data_csv(scene.experiment, say, progress)
        if not csv.exists():
            with atomic_write(csv) as file:
                file.writelines(pieces)
            break
        with writing(csv), csv.open("rb") as old:
            if all(old.read(len(piece)) == piece for piece in pieces) and not old.read(1):
                break
    return csv


def save_script(
    path: Path | str, scene: Scene, say: Catalog, progress: Progress = unwatched
) -> Path | None:
    """A notebook if `path` ends in .ipynb. Returns the CSV beside it, if the data needs one."""
    path = Path(path)
    with atomic_write(path) as file:
        needs_csv = scene.score is not None and not is_inline(scene.data)
        csv = _csv_beside(path, scene, say, progress) if needs_csv else None
        name = csv.name if csv else _CSV_NAME
        if path.suffix.lower() == ".ipynb":
            file.write(_notebook(_parts(scene, say, name)))
        else:
            file.write(("\n\n".join(_parts(scene, say, name, is_file=True)) + "\n").encode())
    return csv
