"""Taking the result away: pictures, tables, code and the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.files import csv_export
from engine.messages import Message
from engine.progress import Progress
from engine.state.scene import Scene
from gui.commands import Command
from gui.dialogs.files import ask_where_to_save
from gui.kit import Kit

Write = Callable[[Path, Scene, Progress], object]


def exporting(kit: Kit) -> list[Command]:
    """The modules that only an export needs are imported when it is asked for."""
    workspace = kit.workspace

    def export(kinds: dict[str, str], part: str, write: Write) -> None:
        scene = workspace.scene
        if path := ask_where_to_save(kit, kinds, f" - {kit.say(f'export.part.{part}')}"):
            kit.worker.wait("export")
            kit.worker.start(
                "export",
                partial(write, path, scene),
                lambda _: workspace.tell(Message("window.saved", name=path.name)),
                title=Message("busy.exporting"),
            )

    def image(path: Path, scene: Scene, progress: Progress) -> None:
        from gui.plots.export import save_image

        save_image(path, scene, kit.look, progress)

    def animation(path: Path, scene: Scene, progress: Progress) -> None:
        from gui.plots.export import save_animation

        save_animation(path, scene, kit.look, progress)

    def code(path: Path, scene: Scene, progress: Progress) -> None:
        from engine.files.code import save_script

        save_script(path, scene, kit.look.say, progress)

    def data(path: Path, scene: Scene, progress: Progress) -> None:
        csv_export.export_data(path, scene, kit.look.say, progress)

    def epochs(path: Path, scene: Scene, progress: Progress) -> None:
        csv_export.export_epochs(path, scene, kit.look.say, progress)

    def to_clipboard(text: str) -> None:
        kit.root.clipboard_clear()
        kit.root.clipboard_append(text)
        workspace.tell(Message("window.copied"))

    def copy_points() -> None:
        rows = workspace.selection if len(workspace.selection) else None
        write = partial(csv_export.clipboard_text, workspace.experiment.data, rows, kit.look.say)
        kit.worker.start("copy", write, to_clipboard, title=Message("busy.copying"))

    def copy_code() -> None:
        from engine.files.code import script

        to_clipboard(script(workspace.scene, kit.look.say))

    def has_points() -> bool:
        return workspace.scene.data.n > 0

    def has_line() -> bool:
        return workspace.scene.score is not None

    def has_run() -> bool:
        return workspace.analysis.run is not None

    pictures = {"png": ".png", "svg": ".svg", "pdf": ".pdf"}
    scripts = {"py": ".py", "ipynb": ".ipynb"}
    return [
        Command("export_image", partial(export, pictures, "plots", image), has_points, ("Mod-e",)),
        Command("export_gif", partial(export, {"gif": ".gif"}, "run", animation), has_run),
        Command("export_data", partial(export, {"csv": ".csv"}, "data", data), has_points),
        Command("export_epochs", partial(export, {"csv": ".csv"}, "epochs", epochs), has_run),
        Command("export_code", partial(export, scripts, "code", code), has_line),
        Command("copy", copy_points, has_points, ("Mod-c",)),
        Command("copy_code", copy_code, has_line),
    ]
