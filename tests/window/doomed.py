"""A window for a test to kill. It prints its points once it is in the middle of something."""

import json
import os
import sys
import threading
from pathlib import Path

from tests.window.driver import Driver


def wait_for_the_end(*_):
    print(json.dumps(kept), flush=True)
    threading.Event().wait(60)
    os._exit(1)


if __name__ == "__main__":
    moment, file = sys.argv[1], Path(sys.argv[2])
    window = Driver()
    window.add_points((1, 2), (5, 4))
    if moment == "save":
        window.save_file(file)
        window.add_points((9, 9))
    elif moment == "lesson":
        window.sample("study-hours")
        window.method("gd")
        window.type("epochs.field", 77)
        window.sample("advertising")
        window.menu("Lessons", "2.")
    else:
        window.drag_on("main", (5, 4), (6, 8), release=False)
    window.wait(lambda: window.kit.clock.is_idle)
    kept = window.points
    if moment == "save":
        os.fsync = wait_for_the_end
        window.save_file(file)
    wait_for_the_end()
