"""What a build takes in, leaves out and says about itself. No build is made here."""

import plistlib
from importlib import metadata
from pathlib import Path

import pytest
from PIL import Image

import contents
import identity
import installer
import licences
from engine.messages import Refusal
from engine.paths import ASSETS
from engine.version import VERSION
from tests.engine.test_imports import MODULES

ROOT = ASSETS.parent


def test_every_module_goes_in_though_it_is_imported_by_name():
    assert set(MODULES) - {"main"} <= set(contents.hidden_imports())


def test_a_library_is_found_however_late_it_is_imported(tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "late.py").write_text(
        "import os, numpy as np\nfrom . import sibling\nfrom engine import maths\n"
        "def later():\n    from scipy.special import stdtr\n"
        "    importlib.import_module('scipy.optimize')\n    import_module(f'gui.{name}')\n"
    )
    assert contents.import_lines(tmp_path) == [
        "import engine.late",
        "import numpy",
        "from scipy.special import stdtr",
        "import scipy.optimize",
    ]


def test_tools_stay_out_and_what_is_imported_stays_in():
    excluded = set(contents.excluded_modules())
    assert {"pytest", "_pytest", "hypothesis", "pip"} <= excluded
    for module in [*contents.hidden_imports(), "joblib", "contourpy", "dateutil"]:
        assert not {module, module.partition(".")[0]} & excluded


def test_every_asset_is_shipped_and_no_test_data():
    assets = [path for path in ASSETS.rglob("*") if path.is_file()]
    assert all(contents.is_shipped(str(path.relative_to(ROOT))) for path in assets)
    assert contents.is_shipped("sklearn/datasets/data/iris.csv")
    assert not contents.is_shipped(str(Path("sklearn/datasets/tests/data/a.gz")))
    assert not contents.is_shipped("UCRTBASE.dll")


def test_the_licences_of_every_library_and_its_fonts_are_there(tmp_path):
    stray = tmp_path / "a" / "b" / "libstray.so"
    brewed = tmp_path / "tcl-tk" / "lib" / "libbrewed.so"
    brewed.parent.mkdir(parents=True)
    (brewed.parents[1] / "license.terms").write_text("Terms of the brewed library")
    file = tmp_path / "out.txt"
    assert licences.write_licences(file, contents.libraries(), [stray, brewed]) == [stray.name]
    text = file.read_text("utf-8")
    for name in "numpy", "scipy", "matplotlib", "scikit-learn", "joblib", "ttkbootstrap", "chardet":
        assert f"\n{name} {metadata.version(name)}\n====" in text
    own = (ROOT / "LICENSE").read_text("utf-8")
    for terms in own, "PYTHON SOFTWARE FOUNDATION", "OpenBLAS", "Bitstream", "the brewed library":
        assert terms in text
    assert "\npytest " not in text


def test_a_library_with_no_licence_stops_the_build(tmp_path):
    (about := tmp_path / "bare-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: bare\nVersion: 1\n")
    (about / "RECORD").write_text("bare-1.dist-info/METADATA,,\n")
    with pytest.raises(Refusal) as refused:
        licences.write_licences(tmp_path / "out.txt", [metadata.PathDistribution(about)], [])
    assert refused.value.message.facts == {"name": "bare"}


def test_the_version_is_the_changelogs_latest():
    assert (ROOT / "CHANGELOG.md").read_text("utf-8").split("\n## ")[1].split()[0] == VERSION
    assert f"-{VERSION}-{identity.SYSTEM}-" in identity.download_name()


def test_the_icons_have_the_sizes_that_each_system_shows(tmp_path):
    with Image.open(identity.write_icon(tmp_path, "windows")) as icon:
        assert {(16, 16), (32, 32), (48, 48), (256, 256)} <= icon.info["sizes"]
    with Image.open(identity.write_icon(tmp_path, "macos")) as icon:
        assert icon.format == "ICNS"


def test_finder_is_told_that_saved_work_is_ours():
    plist = plistlib.loads(plistlib.dumps(identity.info_plist(["en", "ko"])))
    [own] = plist["UTExportedTypeDeclarations"]
    assert own["UTTypeTagSpecification"] == {"public.filename-extension": ["reglab"]}
    [owned] = [kind for kind in plist["CFBundleDocumentTypes"] if kind["LSHandlerRank"] == "Owner"]
    assert owned["LSItemContentTypes"] == [own["UTTypeIdentifier"]]


@pytest.mark.skipif(not installer.find_nsis(), reason="needs NSIS")
def test_the_installer_compiles_and_one_too_large_is_refused(tmp_path, monkeypatch):
    program, target = tmp_path / "회귀 실험실" / identity.WINDOW, tmp_path / "made.exe"
    (program / "_internal").mkdir(parents=True)
    (program / "_internal" / "price$.txt").write_text("a name that NSIS could misread")
    installer.make_installer(installer.find_nsis(), program, target)
    made = target.read_bytes()
    assert made.startswith(b"MZ")
    assert b'level="asInvoker"' in made  # so it asks for no administrator
    assert VERSION.encode("utf-16-le") in made

    monkeypatch.setattr(installer, "MOST_BYTES", len(made) // 2)
    with pytest.raises(Refusal, match="too_large"):
        installer.make_installer(installer.find_nsis(), program, tmp_path / "large.exe")
    assert not (tmp_path / "large.exe").exists()
