"""What differs between systems and between versions of Tk. Under Wine, this is the smoke test."""

import ctypes
import subprocess
import sys
import tkinter as tk
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageGrab

from engine.command_line.arguments import parse
from engine.paths import ASSETS
from engine.state.notice import Notice
from engine.teaching.catalog import Catalog
from gui import systems
from gui.app import App
from gui.theme import make_root
from gui.widgets.wheel import bind_wheel
from tests.window.driver import descendants
from tests.window.layout import box, seen_part
from tests.window.test_processes import run_main

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows needs this")


def test_a_first_hour_in_a_folder_with_hangul_and_a_space(launch, tmp_path):
    folder = tmp_path / "내 문서"
    folder.mkdir()
    (folder / "점수.csv").write_bytes(
        "시간,점수\r\n1,52\r\n2,57\r\n3,61\r\n4,70\r\n".encode("cp949")
    )
    window = launch(folder / "점수.csv")
    assert "시간" in window.text("pick.x.0")
    window.click("locked")
    window.click_at(2.5, 65)
    line = pytest.approx(np.polyfit(*np.transpose(window.points), 1), rel=2e-3)
    assert window.numbers()[:2] == line
    window.method("gd")
    window.click("end")
    assert window.numbers()[:2] == line
    window.save_file(folder / "그림.png", "Export", window.kit.say("command.export_image"))
    with Image.open(folder / "그림.png") as picture:
        assert np.asarray(picture).std() > 0
    window.save_file(folder / "실험 1.reglab")
    points = window.points
    assert len(points) == 5
    assert launch(folder / "실험 1.reglab", "--lang", "ko").points == points


@pytest.mark.skipif(sys.platform == "darwin", reason="a screenshot needs the user's consent")
def test_a_scroll_bar_has_a_thumb_in_both_themes(window):
    window.sample("study-hours")
    window.tab("code")
    for _ in "light", "dark":
        bar = next(
            each
            for each in descendants(window.root)
            if each.winfo_class() == "TScrollbar" and each.winfo_viewable()
        )
        colour = window.root.style.lookup(bar["style"], "fieldbackground")
        ink = [part >> 8 for part in bar.winfo_rgb(colour)]
        first, last = bar.get()

        def inked(bar=bar, ink=ink):
            return (np.asarray(ImageGrab.grab(box(bar)).convert("RGB")) == ink).all(axis=2).mean()

        window.wait(lambda share=last - first, inked=inked: inked() > share / 2, 10)
        window.menu("View", "Dark theme")


@pytest.mark.parametrize("size", [(860, 530), (1024, 610)], ids=str)
def test_a_plot_s_tabs_are_whole_however_wide_tk_makes_them(launch, size):
    window = launch(size=size)
    window.preset("coffee-random-start")
    window.unfold("more_model")
    window.hold_out(20)
    window.click("residual_plot")
    for tab in "data", "code", "settings":
        window.tab(tab)
        for name in "curve", "degrees", "residuals":
            button = window.control(f"view.{name}")
            assert seen_part(button) == box(button)
            assert button.winfo_width() == button.winfo_reqwidth()
            window.click(button)
            assert window.app.plots.slots["lower"].name() == name


@pytest.mark.skipif(tk.TkVersion < 9, reason="only Tk 9 tells a touchpad from a wheel")
def test_a_notch_is_a_notch_on_a_touchpad_too(window):
    pad, notches = tk.Frame(window.root), []
    pad.place(width=9, height=9)
    bind_wheel(pad, lambda turned, _: notches.append(turned))
    window.settle()
    window.send(pad, "<MouseWheel>", delta=120)
    for _ in range(4):
        window.send(pad, "<TouchpadScroll>", delta=10 if sys.platform == "darwin" else 30)
    assert notches == [1, 0.25, 0.25, 0.25, 0.25]


@pytest.mark.parametrize(("python", "tcl"), [("ko_KR", "c"), ("", "ko_kr")])
def test_the_language_is_found_if_either_python_or_tcl_knows_it(python, tcl, monkeypatch):
    monkeypatch.setattr("gui.systems.system_locale", lambda: python)
    root = make_root()
    root.tk.eval(f"package require msgcat; ::msgcat::mclocale {tcl}")
    app = App(root, parse([], Catalog(), fitting=False))
    root.update()
    app.close()
    assert app.kit.look.say.language == "ko"


@pytest.mark.parametrize(
    ("system", "version", "warned"),
    [
        ("darwin", "8.6.12", True),
        ("darwin", "8.6.13", False),
        ("darwin", "9.0.1", False),
        ("win32", "8.6.12", False),
    ],
)
def test_an_old_tk_on_macos_gets_one_sentence(system, version, warned, monkeypatch):
    monkeypatch.setattr(systems, "sys", SimpleNamespace(platform=system))
    notice = Notice(lambda: None)
    root = SimpleNamespace(info_patchlevel=lambda: tk._parse_version(version))
    systems.warn_of_faulty_tk(root, notice)
    said = [Catalog().text(sentence) for sentence in notice.sentences]
    assert [version in each and "latest Python" in each for each in said] == [True] * warned


@only_windows
def test_copied_text_outlives_the_window():
    copy_and_close = """
from gui.app import App
run = App.run
def watch(app):
    app.root.clipboard_clear()
    app.root.clipboard_append("복사한 글")
    app.close()
App.run = lambda app: (app.root.after(50, watch, app), run(app))
"""
    ended = run_main(copy_and_close, ASSETS / "data" / "study-hours.csv")
    assert (ended.returncode, ended.stderr) == (0, "")
    paste = "import tkinter; print(ascii(tkinter.Tk().clipboard_get()))"
    pasted = subprocess.run([sys.executable, "-c", paste], capture_output=True, text=True)
    assert pasted.stdout.strip() == ascii("복사한 글")


def compose(syllable):
    """Leaves it with the input method, as typing does. Returns whether there is one to take it."""
    user32, imm32 = ctypes.WinDLL("user32"), ctypes.WinDLL("imm32")
    user32.GetFocus.restype = imm32.ImmGetContext.restype = ctypes.c_void_p
    context = ctypes.c_void_p(imm32.ImmGetContext(ctypes.c_void_p(user32.GetFocus())))
    set_string = 9
    return imm32.ImmSetCompositionStringW(context, set_string, syllable, 2, None, 0)


@only_windows
@pytest.mark.parametrize("ending", ["button", "next field"])
def test_the_syllable_that_an_input_method_holds_is_kept(window, ending):
    def in_the_loop(action):  # where real input arrives
        done = []
        window.root.after_idle(lambda: done.append(action()))
        window.settle()
        return done[0]

    window.sample("study-hours")
    window.menu("Edit", window.kit.say("command.rename"))
    dialog = window.dialog
    window.start_typing(dialog.fields[0][0], "공부 시")
    if not in_the_loop(lambda: compose("간")):
        pytest.skip("no input method is in use")
    endings = {
        "button": window.button(window.kit.say("window.done")).invoke,
        "next field": dialog.fields[0][1].focus_set,
    }
    in_the_loop(endings[ending])
    assert window.workspace.experiment.data.columns[0].name == "공부 시간"


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 has more than one way to draw text")
def test_text_is_drawn_with_xft_whichever_tk_came_with_python(window):
    assert window.root.tk.call("::tk::pkgconfig", "get", "fontsystem") == "xft"
