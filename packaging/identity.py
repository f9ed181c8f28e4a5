"""What a build is called, and how it presents itself to each system."""

import platform
import sys
import sysconfig
from pathlib import Path
from typing import Any

from PIL import Image

from engine.files.saved_work import SUFFIX
from engine.paths import ASSETS
from engine.version import VERSION

NAME, WINDOW, CONSOLE = "Regression Lab", "RegressionLab", "regression-lab"
BUNDLE_ID = "org.regression-lab.RegressionLab"
LICENCES = "Licences.txt"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
COPYRIGHT = "Free under the MIT licence"


def download_name() -> str:
    """Such as RegressionLab-0.2.0-windows-x64."""
    # On Windows for ARM, an x64 Python makes an x64 program.
    chip = sysconfig.get_platform()[4:] if SYSTEM == "windows" else platform.machine()
    chip = {"amd64": "x64", "x86_64": "x64", "aarch64": "arm64"}.get(chip, chip)
    return f"{WINDOW}-{VERSION}-{SYSTEM}-{chip}"


def write_icon(folder: Path, system: str = SYSTEM) -> Path:
    path = folder / ("icon.icns" if system == "macos" else "icon.ico")
    with Image.open(ASSETS / "icon.png") as picture:
        picture.save(path, sizes=[(side, side) for side in (16, 24, 32, 48, 64, 256)])
    return path


def windows_version(program: str) -> Any:
    """What Explorer shows under Properties, and Task Manager as the name."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    facts = {
        "ProductName": NAME,
        "FileDescription": NAME,
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{program}.exe",
        "LegalCopyright": COPYRIGHT,
    }
    english = info.StringTable("040904B0", [info.StringStruct(*fact) for fact in facts.items()])
    translation = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    fixed = info.FixedFileInfo(numbers, numbers)
    return info.VSVersionInfo(fixed, [info.StringFileInfo([english]), translation])


def info_plist(languages: list[str]) -> dict[str, Any]:
    own_type = f"{BUNDLE_ID}.experiment"
    return {
        "CFBundleExecutable": WINDOW,
        "CFBundleName": NAME,
        "CFBundleDisplayName": NAME,
        "CFBundleVersion": VERSION,
        "CFBundleShortVersionString": VERSION,
        "CFBundleLocalizations": languages,  # or macOS reports English to the program
        "NSHumanReadableCopyright": COPYRIGHT,
        "NSHighResolutionCapable": True,
        "NSPrincipalClass": "NSApplication",
        "LSBackgroundOnly": False,  # PyInstaller would set it, for the console program's sake
        "LSApplicationCategoryType": "public.app-category.education",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": own_type,
                "UTTypeDescription": f"{NAME} experiment",
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX[1:]]},
            }
        ],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": f"{NAME} experiment",
                "CFBundleTypeRole": "Editor",
                "CFBundleTypeIconFile": "icon.icns",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [own_type],
            },
            {
                "CFBundleTypeName": "Table",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",  # offered under Open With, and never the default
                "LSItemContentTypes": ["public.delimited-values-text", "public.spreadsheet"],
            },
        ],
    }
