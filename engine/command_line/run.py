"""The three commands. Bad input exits 1 with one sentence, and wrong usage exits 2."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable

from engine.command_line import report
from engine.command_line.arguments import language_asked, parse, parse_marking, usage_error
from engine.command_line.console import prepare_console
from engine.command_line.options import (
    configured,
    predicted_at,
    read_options,
    senseless,
    wanted_columns,
)
from engine.command_line.questions import beyond_doubt
from engine.files import saved_work
from engine.files.opening import from_saved, is_saved_work, read_table
from engine.messages import Refusal
from engine.state.analysis import analyse
from engine.state.display import Display
from engine.state.experiment import Experiment, Model, Source
from engine.state.scene import Prediction, Scene
from engine.state.uncertainty import why_not
from engine.system_locale import system_locale
from engine.table import notes
from engine.teaching.catalog import Catalog, language_for


def _parsed(words: list[str], say: Catalog, *, fitting: bool) -> Namespace:
    arguments = parse(words, say, fitting=fitting)
    is_saved = arguments.file and is_saved_work(arguments.file)
    if not is_saved and (problem := senseless(arguments, Model())):
        usage_error(say.text(problem))
    return arguments


def _guarded(words: list[str], command: Callable[[Catalog], int]) -> int:
    prepare_console()
    say = Catalog(language_asked(words) or language_for(system_locale()), plain_numbers=True)
    try:
        return command(say)
    except BrokenPipeError:  # the reader has left; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Refusal as refusal:
        print(say.text(refusal.message), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _opened(arguments: Namespace) -> Experiment:
    path, wanted = arguments.file, wanted_columns(arguments)
    if is_saved_work(path):  # whoever saved it has seen what is left out
        return from_saved(saved_work.load(path), wanted).experiment
    table = read_table(path, read_options(arguments))
    return beyond_doubt(table, Source("file", path.name), wanted)


def _predicted(scene: Scene, text: str, say: Catalog) -> Prediction:
    try:
        prediction = scene.predict_own(predicted_at(scene.experiment, text))
    except Refusal as refusal:
        is_named = refusal.message.key == "cli.predict_size"
        usage_error("--predict: " * (not is_named) + say.text(refusal.message))
    assert prediction
    return prediction


def _fit(arguments: Namespace, say: Catalog) -> int:
    opened = _opened(arguments)
    if problem := senseless(arguments, opened.model, opened.method):
        usage_error(say.text(problem))
    found = analyse(configured(opened, arguments), pictured=False)
    if found.problem:
        raise Refusal(found.problem.key, **found.problem.facts)
    scene = Scene(found, Display(coefficients=bool(arguments.inference)), found.last_step)
    predictions = [_predicted(scene, text, say) for text in arguments.predict or ()]
    if arguments.json:
        print(report.as_json(scene, predictions), flush=True)
        for note in filter(None, (*notes(found.design), why_not(scene))):
            print(say.text(note), file=sys.stderr)
    else:
        print(report.as_text(scene, notes(found.design), predictions, say), flush=True)
    return 0


def fit(words: list[str]) -> int:
    return _guarded(words, lambda say: _fit(_parsed(words, say, fitting=True), say))


def mark(words: list[str]) -> int:
    from engine.command_line.mark import mark_folder  # the lessons would slow the other two

    return _guarded(words, lambda say: mark_folder(parse_marking(words, say), say))


def window(words: list[str], open_window: Callable[[Namespace], int]) -> int:
    return _guarded(words, lambda say: open_window(_parsed(words, say, fitting=False)))
