"""What the command line asked the window for."""

from argparse import Namespace
from functools import partial

from engine.command_line.options import configured, read_options, wanted_columns
from engine.state.workspace import Workspace
from gui.actions.imports import Imports
from gui.kit import Kit


def obey(arguments: Namespace, kit: Kit, imports: Imports) -> None:
    set_up = partial(_set_up, arguments, kit.workspace)
    if arguments.file:
        options, wanted = read_options(arguments), wanted_columns(arguments)
        imports.open(arguments.file, options, wanted, then=set_up)
    else:
        kit.attempt(set_up)


def _set_up(arguments: Namespace, workspace: Workspace) -> None:
    experiment, notice = workspace.experiment, workspace.notice.sentences
    workspace.edit(configured(experiment, arguments), amending=True)
    workspace.shelf.mark_safe(workspace.experiment)
    workspace.show(speed=arguments.speed or workspace.display.speed)
    if arguments.inference:
        workspace.show(how_sure=True, confidence_band=True, coefficients=True)
    if arguments.play:
        workspace.playhead.play()
    workspace.notice.tell(*notice)
