"""PyInstaller's specification, the same for every system. `python run.py build` runs it."""

import sys
from importlib import metadata
from pathlib import Path

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import contents
import identity
import licences
from PyInstaller.utils.hooks import collect_data_files

from engine.paths import ASSETS
from engine.teaching.catalog import languages

work = Path(workpath)
found = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    pathex=sys.path[:2],
    hiddenimports=contents.hidden_imports(),
    excludes=contents.excluded_modules(),
    datas=[(str(ASSETS), "assets"), *collect_data_files("ttkbootstrap")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf"]}},
)
binaries = [entry for entry in found.binaries if contents.is_shipped(entry[0])]
data = [entry for entry in found.datas if contents.is_shipped(entry[0])]
# This hook gives matplotlib a new folder at each start, and so a new scan of the fonts.
scripts = [entry for entry in found.scripts if entry[0] != "pyi_rth_mplconfig"]

(work / "imports.txt").write_text("\n".join(contents.import_lines()), "utf-8")
unlicensed = licences.write_licences(
    work / identity.LICENCES,
    [*contents.libraries(), metadata.distribution("pyinstaller")],  # it supplies the launcher
    [Path(source) for _, source, kind in binaries if kind != "SYMLINK"],
)
(work / "unlicensed.txt").write_text("\n".join(unlicensed), "utf-8")
data += [(name, str(work / name), "DATA") for name in ("imports.txt", identity.LICENCES)]

icon, modules = str(identity.write_icon(work)), PYZ(found.pure)
programs = [
    EXE(
        modules,
        scripts,
        exclude_binaries=True,
        name=name,
        console=name == identity.CONSOLE,
        icon=None if identity.SYSTEM == "linux" else icon,
        version=identity.windows_version(name) if identity.SYSTEM == "windows" else None,
        upx=False,
    )
    for name in (identity.CONSOLE, identity.WINDOW)
]
folder = COLLECT(*programs, binaries, data, name=identity.WINDOW, upx=False)
if identity.SYSTEM == "macos":
    BUNDLE(
        folder,
        name=f"{identity.NAME}.app",
        icon=icon,
        bundle_identifier=identity.BUNDLE_ID,
        info_plist=identity.info_plist(languages()),
    )
