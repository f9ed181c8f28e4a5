"""Taking the result away: pictures, tables, code and the clipboard.

The modules that only an export needs are imported when it is asked for.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.files import csv_export
from engine.files.coefficient_export import coefficient_text, export_coefficients
from engine.messages import Message
from engine.progress import Progress
from engine.state.scene import Scene
from gui.commands import Command
from gui.dialogs.files import ask_where_to_save
from gui.kit import Kit
from gui.plots.look import Look

Write = Callable[[Path, Scene, Look, Progress], object]


def _write_image(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    from gui.plots.export import save_image

    save_image(path, scene, look, progress)


def _write_animation(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    from gui.plots.export import save_animation

    save_animation(path, scene, look, progress)


def _write_code(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    from engine.files.code import save_script

    save_script(path, scene, look.say, progress)


def _write_data(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    csv_export.export_data(path, scene, look.say, progress)


def _write_table(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    csv_export.export_table(path, scene, look.say, progress)


def _write_epochs(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    csv_export.export_epochs(path, scene, look.say, progress)


def _write_coefficients(path: Path, scene: Scene, look: Look, progress: Progress) -> None:
    export_coefficients(path, scene, look.say)


def _export(kit: Kit, kinds: str, part: str, write: Write) -> None:
    """`kinds` are suffixes without their dots. `part` goes into the name that is offered."""
    scene, suffixes = kit.workspace.scene, {kind: f".{kind}" for kind in kinds.split()}
    if path := ask_where_to_save(kit, suffixes, f" - {kit.say(f'export.part.{part}')}"):
        kit.worker.wait("export")
        kit.worker.start(
            "export",
            partial(write, path, scene, kit.look),
            lambda _: kit.workspace.notice.tell(Message("window.saved", name=path.name)),
            title=Message("busy.exporting"),
        )


def _to_clipboard(kit: Kit, text: str) -> None:
    kit.root.clipboard_clear()
    kit.root.clipboard_append(text)
    kit.workspace.notice.tell(Message("window.copied"))


def _copy_points(kit: Kit) -> None:
    workspace = kit.workspace
    rows = workspace.selection.indices if len(workspace.selection.indices) else None
    write = partial(csv_export.clipboard_text, workspace.experiment, rows, kit.look.say)
    kit.worker.start("copy", write, partial(_to_clipboard, kit), title=Message("busy.copying"))


def _copy_code(kit: Kit) -> None:
    from engine.files.code import script

    _to_clipboard(kit, script(kit.workspace.scene, kit.look.say))


def exporting(kit: Kit) -> list[Command]:
    def has_points() -> bool:
        return kit.workspace.scene.data.n > 0

    def has_line() -> bool:
        return kit.workspace.scene.score is not None

    def has_run() -> bool:
        return kit.workspace.analysis.run is not None

    def has_intervals() -> bool:
        return kit.workspace.analysis.inference is not None

    def copy_coefficients() -> None:
        _to_clipboard(kit, coefficient_text(kit.workspace.scene, kit.look.say))

    def export(kinds: str, part: str, write: Write) -> Callable[[], None]:
        return partial(_export, kit, kinds, part, write)

    return [
        Command(
            "export_image", export("png svg pdf", "plots", _write_image), has_points, ("Mod-e",)
        ),
        Command(
            "export_gif",
            export("gif", "run", _write_animation),
            lambda: has_run() or kit.workspace.analysis.draws,
        ),
        Command("export_data", export("csv", "data", _write_data), has_points),
        Command(
            "export_table",
            export("csv", "table", _write_table),
            lambda: kit.workspace.experiment.table.n,
        ),
        Command("export_epochs", export("csv", "epochs", _write_epochs), has_run),
        Command("export_code", export("py ipynb", "code", _write_code), has_line),
        Command(
            "export_coefficients", export("csv", "coefficients", _write_coefficients), has_intervals
        ),
        Command("copy_coefficients", copy_coefficients, has_intervals),
        Command("copy", partial(_copy_points, kit), has_points, ("Mod-c",)),
        Command("copy_code", partial(_copy_code, kit), has_line),
    ]
