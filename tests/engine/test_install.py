"""run.py makes and mends its .venv, and names the cause when it cannot. Nothing is downloaded."""

import io
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from engine.command_line.install import failure, requirements
from engine.command_line.install_progress import InstallProgress
from engine.paths import ASSETS
from engine.teaching.catalog import Catalog

ROOT = ASSETS.parent
PYTHON = sys._base_executable


def make_wheel(folder, tag="py3-none-any", name="lab_part"):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-1-{tag}.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", f"if __name__ == '__main__': print('{name} ran')")
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"
        wheel.writestr(f"{name}-1.dist-info/METADATA", about)
        wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{name}-1.dist-info/RECORD", "")


@pytest.fixture
def project(tmp_path):
    """The real run.py, starting a program that needs one small package."""
    folder = tmp_path / "회귀 실험실"
    for part in "engine", "assets/locale":
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "run.py", ".python-version":
        shutil.copy(ROOT / name, folder)
    (folder / "main.py").write_text("import sys, lab_part; print(*sys.argv[1:]); sys.exit(7)")
    (folder / "requirements.txt").write_text("lab-part")
    return folder


def run(project, before="", word="two words", **settings):
    """`before` is Python to run first. With -S, only the standard library can be imported."""
    program = f"import runpy, sys, sysconfig\n{before}\nrunpy.run_path('run.py')"
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "wheels", "PIP_CONFIG_FILE": os.devnull}
    return subprocess.run(
        [PYTHON, "-S", "-c", program, word],
        cwd=project,
        env=os.environ | offline | {"LC_ALL": "en_US.UTF-8", "PYTHONUTF8": "1"} | settings,
        input="",
        capture_output=True,
        encoding="utf-8",
    )


def installs(project):
    """Whether it had to, before it started the program."""
    ended = run(project)
    assert (ended.returncode, ended.stdout) == (7, "two words\n"), ended.stderr
    return "Installing into .venv" in ended.stderr


def refusal(project, before="", **settings):
    ended = run(project, before, **settings)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "Traceback" not in ended.stderr
    return ended.stderr.splitlines()[-1]


def pretend(project, **settings):
    file = project / ".venv" / "pyvenv.cfg"
    text = file.read_text("utf-8")
    for name, value in settings.items():
        text = re.sub(rf"(?m)^{name} = .*", f"{name} = {value}", text)
    file.write_text(text, "utf-8")


def test_the_venv_follows_its_python(project):
    wheels = project / "wheels"
    make_wheel(wheels)
    assert installs(project)
    shutil.rmtree(wheels)
    assert not installs(project)

    pretend(project, home="gone")  # the same version, now elsewhere: the packages still do
    for link in (project / ".venv").glob("[bS]*/python*"):
        link.unlink()
    assert not installs(project)

    pretend(project, version="3.10.0")
    make_wheel(wheels, "cp27-cp27m-win32")
    assert "wheels are for another system or Python version (lab_part-1-cp27" in refusal(project)
    assert list(project.glob(".venv/**/lab_part.py"))  # what worked is not thrown away
    make_wheel(wheels)
    assert installs(project)
    assert not installs(project)
    assert not (project / ".venv.old").exists()


def test_tools_are_installed_only_once_they_are_asked_for(project):
    (project / "requirements.txt").write_text("lab-part\npytest  # tests only\n")
    (project / "packaging").mkdir()
    (project / "packaging" / "requirements.txt").write_text("# to build\nfreezer\n")
    (project / "packaging" / "make.py").write_text("import freezer, lab_part; print('built')")
    for name in "lab_part", "pytest", "freezer":
        make_wheel(project / "wheels", name=name)

    def present():
        return {file.stem for file in project.glob(".venv/**/site-packages/*.py")}

    assert installs(project)
    assert present() == {"lab_part"}
    assert run(project, word="test").stdout == "pytest ran\n"
    assert present() == {"lab_part", "pytest"}
    assert run(project, word="build").stdout == "built\n"
    shutil.rmtree(project / "wheels")
    assert [run(project, word=word).stderr for word in ("test", "build", "run")] == [""] * 3

    (project / "requirements.txt").write_text("lab-part>=2\npytest  # tests only\n")
    assert "no wheel of the needed lab-part" in refusal(project)


def test_the_wheel_needs_what_the_window_needs_and_no_more():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert settings["dependencies"] == requirements(ROOT, "run")
    for_tests = set(requirements(ROOT, "test")) - set(settings["dependencies"])
    assert {"pytest", "hypothesis"} <= {re.match(r"\w+", line)[0] for line in for_tests}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_an_install_shows_how_far_it_is(is_terminal, tmp_path, monkeypatch):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    def unpack(name):
        (tmp_path / f"{name}.dist-info").mkdir()
        (tmp_path / f"{name}.dist-info" / "RECORD").touch()

    def after(*lines):
        for line in lines:
            progress.hear(f"{line}\n")
        progress.show()
        return re.sub(r"^\d:\d\d ", "", stream.getvalue().splitlines()[-1].strip())

    monkeypatch.setattr(sys, "stderr", stream := Stream())
    unpack("pip")
    progress = InstallProgress(Catalog(), tmp_path)
    quarter = "[#####---------------] " * is_terminal
    assert after("Collecting scikit-learn>=1.5 (from -r x)") == "Fetching scikit-learn"
    file = "  Downloading scipy-1.17.1-cp311-cp311-win_amd64.whl (36.6 MB)"
    assert after(file, "Progress 100 of 400") == f"{quarter}Fetching scipy"
    progress.hear("Installing collected packages: numpy, scipy, joblib, scikit-learn\n")
    unpack("numpy")
    assert after() == after() == f"{quarter}Unpacking: 1 of 4 packages"
    assert stream.getvalue().count("\n") == (0 if is_terminal else 3)


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("sys.version_info = (3, 11, 4)", "needs Python 3.1"),
        ("sys.maxsize = 2**31 - 1", "This Python is 32-bit"),
        ("sys.modules['ensurepip'] = None", "install python3-venv"),
        ("sys.modules['venv'] = None", "install python3-venv"),
    ],
)
def test_a_python_that_will_not_do_is_named(project, before, cause):
    assert cause in refusal(project, before)
    assert not (project / ".venv").exists()


def test_set_up_speaks_the_language_of_the_system(project):
    assert "32비트" in refusal(project, "sys.maxsize = 2**31 - 1", LC_ALL="ko_KR.UTF-8")


UNMATCHED = "ERROR: No matching distribution found for numpy>=2.0\n"
RETRYING = "WARNING: Retrying (Retry(total=0)) after connection broken by "
OS_ERROR = "ERROR: Could not install packages due to an OSError: "


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (f"{RETRYING}'NewConnectionError(...)'\n{UNMATCHED}", "connection"),
        (f"{RETRYING}'SSLError([SSL: CERTIFICATE_VERIFY_FAILED])'\n{UNMATCHED}", "certificate"),
        (f"{RETRYING}'ReadTimeoutError'\n{OS_ERROR}[Errno 28] No space left", "disk_full"),
        (f"{OS_ERROR}[WinError 5] Access is denied", "not_writable"),
        ("[Errno 30] Read-only file system: '.venv'", "not_writable"),
        (f"{OS_ERROR}[Errno 2]\nHINT: this system does not have Windows Long Path", "long_path"),
        ("error: metadata-generation-failed", "no_build"),
        (UNMATCHED, "no_build"),
        ("ERROR: Something new", "failed"),
    ],
)
def test_the_connection_is_blamed_only_when_it_failed(log, cause, monkeypatch):
    monkeypatch.delenv("PIP_NO_INDEX", raising=False)
    assert failure(log).message.key == f"install.{cause}"


def test_a_folder_that_lacks_a_wheel_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    message = failure(UNMATCHED).message
    assert message.key == "install.missing_wheel"
    assert message.facts == {"folder": str(tmp_path), "package": "numpy"}
