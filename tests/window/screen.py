"""A screen of the tests' own on Linux, with a window manager as on a real desktop."""

import atexit
import os
import shutil
import subprocess
import sys


def _start(*command, **environment):
    """Returns the line that the program prints once it is ready."""
    process = subprocess.Popen(
        command,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    # No sooner: Tk keeps its connection to the end, and exits with an error if it is cut.
    atexit.register(process.wait)
    atexit.register(process.terminate)
    with process.stdout:
        line = process.stdout.readline().strip()
    assert line, f"{command[0]} did not start"
    return line


def use_virtual_screen(size="1600x1000", *, window_manager=True):
    """Leaves the desktop in use where there is no Xvfb."""
    if sys.platform != "linux" or not shutil.which("Xvfb"):
        return
    screen = "-screen", "0", f"{size}x24", "-dpi", "96"
    number = _start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen)
    os.environ["DISPLAY"] = f":{number}"
    if window_manager and shutil.which("openbox"):
        # Without it, faults of stacking and focus stay hidden. Its stock settings, not the user's.
        _start("openbox", "--sm-disable", "--startup", "echo ready", XDG_CONFIG_HOME=os.devnull)
