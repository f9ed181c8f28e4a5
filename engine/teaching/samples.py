"""The built-in data sets and named runs of assets/data/samples.toml."""

from dataclasses import replace
from functools import cache

import msgspec
import numpy as np

from engine.maths.dataset import Column, Dataset
from engine.maths.settings import Descent
from engine.paths import ASSETS
from engine.state.experiment import Experiment, Source

_FOLDER = ASSETS / "data"


class Sample(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    columns: tuple[Column, ...] = Dataset.columns
    group: str = "course"
    credit: str = ""  # a catalog key, under credit.
    from_sklearn: bool = False  # then it is slow to load the first time
    x: tuple[int, ...] = ()  # by default, every column but the last
    y: int = -1


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    sample: str
    descent: Descent


class _Index(msgspec.Struct):
    samples: dict[str, Sample]
    presets: dict[str, Preset]


_INDEX = msgspec.toml.decode((_FOLDER / "samples.toml").read_bytes(), type=_Index)
SAMPLES, PRESETS = _INDEX.samples, _INDEX.presets


@cache
def sample_table(name: str) -> Dataset:
    """Every column that the sample has."""
    if SAMPLES[name].from_sklearn:
        from sklearn import datasets

        options = {"scaled": False} if name == "diabetes" else {}
        rows = np.column_stack(getattr(datasets, f"load_{name}")(return_X_y=True, **options))
    else:
        rows = np.loadtxt(_FOLDER / f"{name}.csv", delimiter=",", skiprows=1)
    return Dataset.of(rows, SAMPLES[name].columns)


def sample(name: str) -> Experiment:
    table, entry = sample_table(name), SAMPLES[name]
    chosen = [*(entry.x or range(table.d)), entry.y]
    data = Dataset.of(table.rows[:, chosen], [table.columns[position] for position in chosen])
    return Experiment(data=data, source=Source("sample", name))


def preset(name: str) -> Experiment:
    return replace(sample(PRESETS[name].sample), method="gd", descent=PRESETS[name].descent)
