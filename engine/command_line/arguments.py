"""The options, as docs/command-line.md describes them."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, get_args

from engine.limits import MAX_DEGREE, MAX_ROWS, MAX_STEPS
from engine.maths.settings import (
    MAX_MOMENTUM,
    MAX_SEED,
    LossName,
    ModelName,
    OptimizerName,
    PenaltyName,
)
from engine.messages import Refusal
from engine.state.experiment import MAX_HOLDOUT
from engine.teaching.catalog import Catalog, languages
from engine.teaching.numbers import Range

_NEGATIVE = re.compile(r"-\.?\d")
_LIMITS = {"epochs": MAX_STEPS, "degree": MAX_DEGREE}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def usage_error(message: str) -> NoReturn:
    _Parser(prog="regression-lab").error(message)


def _typed(say: Catalog, read: Callable[[str], Any]) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return read(text)
        except Refusal as refusal:
            raise argparse.ArgumentTypeError(say.text(refusal.message)) from None

    return convert


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(Range().read, text.split(",")))


def _start(text: str) -> str | tuple[float, ...]:
    return text if text in ("zero", "random") else _numbers(text)


def _parser(say: Catalog, *, fitting: bool) -> _Parser:
    command = "fit" if fitting else "window"
    parser = _Parser(
        prog="regression-lab fit" if fitting else "regression-lab",
        description=say(f"cli.{command}"),
        allow_abbrev=False,
    )

    def add(name: str, read: Callable[[str], Any] | None = None, **options: Any) -> None:
        typed: dict[str, Any] = {"type": _typed(say, read)} if read else {}
        words = say(f"cli.option.{name.lstrip('-')}").replace("%", "%%")
        parser.add_argument(name, help=words, default=None, **typed, **options)

    positive, count = Range(0, above=True).read, Range(1, whole=True).read
    seed = Range(0, MAX_SEED, whole=True).read
    add("file", Path, metavar="FILE", **({} if fitting else {"nargs": "?"}))
    add("--x", action="append", metavar="COLUMN")
    add("--y", metavar="COLUMN")
    add("--log", action="append", metavar="COLUMN")
    add("--category", action="append", metavar="COLUMN")
    add("--by", metavar="COLUMN")
    add("--method", choices=["ols", "gd"])
    add("--model", choices=get_args(ModelName), dest="kind")
    add("--penalty", choices=get_args(PenaltyName))
    add("--strength", Range(0).read, metavar="LAMBDA")
    add("--degree", count, metavar="K")
    add("--no-intercept", action="store_false", dest="intercept")
    add("--holdout", Range(0, MAX_HOLDOUT).read, metavar="SHARE")
    add("--holdout-seed", seed, metavar="N")
    add("--inference", action="store_true")
    add("--loss", choices=get_args(LossName))
    add("--lr", positive, dest="rate")
    add("--decay", Range(0).read, metavar="D")
    add("--epochs", count, metavar="N")
    add("--tol", positive, metavar="T")
    add("--standardize", action=argparse.BooleanOptionalAction)
    add("--start", _start, metavar="zero|random|W,…,b")
    add("--seed", seed, metavar="N")
    add("--optimizer", choices=get_args(OptimizerName))
    add("--batch-size", Range(1, MAX_ROWS, whole=True).read, metavar="N")
    add("--momentum", Range(0, MAX_MOMENTUM).read, metavar="BETA")
    add("--sheet")
    add("--encoding")
    add("--decimal", choices=["point", "comma"])
    add("--date-order", choices=["dmy", "mdy", "ymd"])
    add("--header", action=argparse.BooleanOptionalAction)
    add("--header-line", count, metavar="N")
    add("--missing", action="append", metavar="VALUE")
    add("--transpose", action=argparse.BooleanOptionalAction)
    add("--keep-all-rows", action=argparse.BooleanOptionalAction)
    add("--lang", choices=languages())
    if fitting:
        add("--predict", action="append", metavar="X[,X…]")
        add("--json", action="store_true")
    else:
        add("--speed", Range(0, MAX_STEPS, above=True).read, metavar="STEPS_PER_SECOND")
        add("--play", action="store_true")
    return parser


def parse_marking(words: list[str], say: Catalog) -> argparse.Namespace:
    parser = _Parser(prog="regression-lab mark", description=say("mark.cli"), allow_abbrev=False)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=say("mark.option.folder"))
    parser.add_argument("--lesson", required=True, metavar="FILE", help=say("mark.option.lesson"))
    parser.add_argument("--out", type=Path, metavar="GRADES.csv", help=say("mark.option.out"))
    parser.add_argument("--lang", choices=languages(), help=say("cli.option.lang"))
    return parser.parse_args(words)


def language_asked(words: list[str]) -> str | None:
    """Known before the rest is parsed, so that the help and the errors are in it."""
    early = _Parser(prog="regression-lab", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", choices=languages())
    return early.parse_known_args(words)[0].lang


def parse(words: list[str], say: Catalog, *, fitting: bool) -> argparse.Namespace:
    joined: list[str] = []
    for word in words:  # argparse takes "-5,3" for an option
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and _NEGATIVE.match(word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    arguments = _parser(say, fitting=fitting).parse_args(joined)
    for name, most in _LIMITS.items():
        if (getattr(arguments, name) or 0) > most:
            raise Refusal("cli.past_limit", option=f"--{name}", most=most)
    return arguments
