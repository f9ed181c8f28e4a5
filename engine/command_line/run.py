"""The two commands. Bad input exits 1 with one sentence, and wrong usage exits 2."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

from engine.command_line import report
from engine.command_line.arguments import language_asked, parse, usage_error
from engine.command_line.console import prepare_console
from engine.command_line.options import configured, read_options
from engine.files.opening import Opened, open_file
from engine.files.read_options import Ambiguous
from engine.messages import Refusal
from engine.state.analysis import analyse
from engine.state.scene import Scene
from engine.system_locale import system_locale
from engine.teaching.catalog import Catalog, language_for


def _guarded(
    words: list[str], command: Callable[[Namespace, Catalog], int], *, fitting: bool
) -> int:
    prepare_console()
    say = Catalog(language_asked(words) or language_for(system_locale()))
    try:
        return command(parse(words, say, fitting=fitting), say)
    except BrokenPipeError:  # the reader has left; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Ambiguous as doubt:
        option = "--" + doubt.option.replace("_", "-")
        names = {".": "point", ",": "comma"}
        answers = [f"{option} {names.get(value, value)}" for value, _ in doubt.answers]
        print(
            say("cli.ambiguous", question=doubt.message, answers=" | ".join(answers)),
            file=sys.stderr,
        )
    except Refusal as refusal:
        print(say.text(refusal.message), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _fit(arguments: Namespace, say: Catalog) -> int:
    opened: Opened = open_file(
        arguments.file, read_options(arguments), arguments.x or (), arguments.y
    )
    experiment = configured(opened.work.experiment, arguments)
    found = analyse(replace(experiment, pinned_runs=(), pinned_guesses=(), mae_line=False))
    if found.problem:
        raise Refusal(found.problem.key, **found.problem.facts)
    scene = Scene(found, step=found.last_step)
    predictions = [
        scene.predict(x) or usage_error(say("cli.predict_size", count=scene.data.d))
        for x in arguments.predict or ()
    ]
    if arguments.json:
        print(report.as_json(scene, opened.skipped, predictions), flush=True)
        for note in opened.notes:
            print(say.text(note), file=sys.stderr)
    else:
        print(report.as_text(scene, opened.notes, predictions, say), flush=True)
    return 0


def fit(words: list[str]) -> int:
    return _guarded(words, _fit, fitting=True)


def window(words: list[str], open_window: Callable[[Namespace], int]) -> int:
    return _guarded(words, lambda arguments, _: open_window(arguments), fitting=False)
