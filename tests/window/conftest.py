import gc
import os

import pytest

from tests.window.screen import use_virtual_screen

_NO_SCREEN = "The window tests need a screen: install Xvfb (apt install xvfb), or use a desktop."


@pytest.fixture(scope="session", autouse=True)
def screen():
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    try:
        import tkinter
    except ImportError:
        stop("The window tests need Tk: install it (apt install python3-tk).")
    use_virtual_screen()
    try:
        tkinter.Tk().destroy()
    except tkinter.TclError:
        stop(_NO_SCREEN)


@pytest.fixture(scope="package", autouse=True)
def garbage_waits():
    """Tk aborts if a closed window is collected on a later window's worker thread."""
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture
def launch():
    """Opens windows, one at a time. An exception in any Tk callback fails the test."""
    from tests.window.driver import Driver

    gc.collect(1)  # the windows of the last test
    opened = []

    def open_window(*words, **options):
        if opened:
            opened.pop().close()
        opened.append(Driver(*words, **options))
        return opened[-1]

    yield open_window
    for window in opened:
        window.close()


@pytest.fixture
def window(launch):
    return launch()
