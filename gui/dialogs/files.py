"""The system's own dialogs for choosing a file."""

import re
from pathlib import Path
from tkinter import filedialog

from engine.messages import Refusal
from gui.kit import Kit


def _kinds(kit: Kit, kinds: dict[str, str]) -> list[tuple[str, list[str]]]:
    return [(kit.say(f"kind.{name}"), suffixes.split()) for name, suffixes in kinds.items()]


def _chosen(kit: Kit, answer: str | tuple[()]) -> Path | None:
    if not answer:
        return None
    kit.folder = Path(answer).parent
    return Path(answer)


def ask_what_to_open(kit: Kit, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps a key under kind. in the catalog to its suffixes."""
    answer = filedialog.askopenfilename(
        parent=kit.root, initialdir=kit.folder, filetypes=_kinds(kit, kinds | {"any": "*"})
    )
    return _chosen(kit, answer)


def ask_for_folder(kit: Kit) -> Path | None:
    answer = filedialog.askdirectory(parent=kit.root, initialdir=kit.folder, mustexist=True)
    return _chosen(kit, answer)


def ask_where_to_save(
    kit: Kit, kinds: dict[str, str], suffix_words: str = "", *, title: str = ""
) -> Path | None:
    """The name that is offered is never that of the file which the data came from."""
    source, suffixes = kit.workspace.experiment.source, list(kinds.values())
    if not title:
        title = Path(source.name).stem if source.kind == "file" else kit.look.say.text(source.title)
    stem = re.sub(r'[\\/:*?"<>|]+', "", title) + suffix_words
    # Given a default, Tk's own dialog adds it whichever kind of file has been chosen.
    is_tks_own = kit.root.tk.call("tk", "windowingsystem") == "x11"
    answer = filedialog.asksaveasfilename(
        parent=kit.root,
        initialdir=kit.folder,
        filetypes=_kinds(kit, kinds),
        defaultextension="" if is_tks_own else suffixes[0],
        initialfile=stem.replace(".", " "),
    )
    if (path := _chosen(kit, answer)) is None:
        return None
    if path.suffix.lower() in suffixes:
        return path
    path = path.with_name(path.name + suffixes[0])
    if path.exists():  # the dialog asked about another name, so nobody agreed to replace this one
        raise Refusal("export.suffix", suffixes=suffixes)
    return path
