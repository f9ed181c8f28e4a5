"""The built-in data sets and named runs of assets/data/samples.toml."""

from dataclasses import replace
from functools import cache

import msgspec
import numpy as np

from engine.maths.dataset import Column, Dataset
from engine.maths.settings import Descent
from engine.paths import ASSETS
from engine.state.experiment import Experiment, Method, Model, Source
from engine.state.model_edits import CLASS_FIELD
from engine.state.table_edits import with_spec
from engine.table import Field, Spec, Table

_FOLDER = ASSETS / "data"


class Sample(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    columns: tuple[Column, ...] = Dataset.columns
    group: str = "course"
    credit: str = ""  # a catalog key, under credit.
    from_sklearn: bool = False  # then it is slow to load the first time
    spec: Spec | None = None  # by default, the last column from all the others
    model: Model = Model()


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    sample: str
    method: Method = "gd"
    model: Model | None = None  # by default, the sample's
    descent: Descent = Descent()
    many_starts: bool = False

    @property
    def group(self) -> str:
        return "course" if SAMPLES[self.sample].group == "course" else "models"


class _Index(msgspec.Struct):
    samples: dict[str, Sample]
    presets: dict[str, Preset]


_INDEX = msgspec.toml.decode((_FOLDER / "samples.toml").read_bytes(), type=_Index)
SAMPLES, PRESETS = _INDEX.samples, _INDEX.presets


@cache
def _table(name: str) -> Table:
    columns = SAMPLES[name].columns
    if not SAMPLES[name].from_sklearn:
        table = Table.of(np.loadtxt(_FOLDER / f"{name}.csv", delimiter=",", skiprows=1), columns)
        has_classes = columns[-1] == CLASS_FIELD.column
        return table.with_field(len(columns) - 1, CLASS_FIELD) if has_classes else table

    from sklearn import datasets

    options = {"scaled": False} if name == "diabetes" else {}
    loaded = getattr(datasets, f"load_{name}")(**options)
    table = Table.of(np.column_stack([loaded.data, loaded.target]), columns)
    if loaded.target.dtype.kind == "i":  # classes, by their numbers
        classes = Field(columns[-1], "text", tuple(loaded.target_names.tolist()))
        return table.with_field(len(columns) - 1, classes)
    return table


def sample(name: str) -> Experiment:
    table, entry = replace(_table(name), lineage=object()), SAMPLES[name]
    last = len(table.fields) - 1
    spec = entry.spec or Spec(x=tuple(range(last)), y=last)
    experiment = Experiment(
        table=table, spec=spec, source=Source("sample", name), model=entry.model
    )
    return with_spec(experiment, spec)


def preset(name: str) -> Experiment:
    entry, plain = PRESETS[name], sample(PRESETS[name].sample)
    plain = replace(plain, model=entry.model or plain.model, many_starts=entry.many_starts)
    return replace(plain, method=entry.method, descent=entry.descent)
