"""Takes every screen through many sizes, and checks that its layout comes to rest at each.

python -m tests.window.sweep [SIZES_FOR_EACH_SCREEN]
"""

import random
import sys
import tempfile
from os import environ

from engine import lessons
from gui.sizing import TURNS
from tests.window.driver import Driver, descendants
from tests.window.layout import box
from tests.window.screen import use_virtual_screen
from tests.window.tour import tour

_MOST_EVENTS = 5000  # for one resize, which takes a few hundred


class Watchdog:
    """A layout that never rests never returns from Tk, so it is stopped from within."""

    def __init__(self, window):
        self._window, self._events = window, None
        self.resizes = self.most_events = self.most_turns = 0
        window.root.bind_all("<Configure>", self._heard, add=True)

    def _heard(self, _):
        if self._events is None:
            return
        self._events += 1
        self.most_events = max(self.most_events, self._events)
        self.most_turns = max([self.most_turns, *self._window.kit.sizing.turns.values()])
        if self._events == _MOST_EVENTS:
            self._window.errors.append(AssertionError("the layout does not come to rest"))
            self._window.kit.clock.stop()
            self._window.root.destroy()

    def resize(self, top, *wanted):
        window, self._events = self._window, 0
        size = tuple(map(max, wanted, top.minsize()))
        top.geometry("{}x{}".format(*size))

        def is_there():  # a dialog's least size grows with its contents
            return (top.winfo_width(), top.winfo_height()) == tuple(map(max, size, top.minsize()))

        window.wait(is_there)
        places = None
        while places != (places := [box(each) for each in descendants(top)]):
            window.settle()
        assert self.most_turns <= TURNS, f"only the bound on turns stopped it at {size}"
        self.resizes, self._events = self.resizes + 1, None


def lesson_steps(window, numbers):
    for number in numbers:
        window.choose("lessons", f"{number}.")
        player = window.app.course.player
        for index in range(player.lesson.step_count):
            window.kit.attempt(lambda index=index, player=player: player.go_to(index))
            window.settle()
            yield window.root


def sweep(window, screens, sizes_each, seed=0):
    chance, watchdog = random.Random(seed), Watchdog(window)
    for top in screens:
        for _ in range(sizes_each):
            least = (860, 530) if top is window.root else (300, 200)
            watchdog.resize(top, *map(chance.randint, least, (1500, 900)))
        watchdog.resize(window.root, 1280, 760)
    return watchdog


def main(sizes_each=8):
    use_virtual_screen()
    for seed, (language, enlargements) in enumerate([("en", 0), ("ko", 0), ("en", 2)]):
        with tempfile.TemporaryDirectory() as environ["REGRESSION_LAB_HOME"]:
            window = Driver("--lang", language)
            window.key(*["Control-plus"] * enlargements)
            course = range(1, len(lessons.course(language)) + 1)
            screens = (top for each in (tour(window), lesson_steps(window, course)) for top in each)
            dog = sweep(window, screens, sizes_each, seed)
            print(
                f"{language} at {window.kit.text_scale}: {dog.resizes} resizes came to rest, "
                f"in at most {dog.most_events} events and {dog.most_turns} turns",
                flush=True,
            )
            window.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
