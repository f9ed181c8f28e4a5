"""Where a plot's pixels are shown, as finely as Tk can show them.

On Windows and Linux, Tk's pixels are the screen's. On a Retina screen each is two by two of them.
"""

import sys
import tkinter as tk
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.backends._backend_tk import blit
from numpy.typing import NDArray
from PIL import Image

from gui.clock import Clock
from gui.plots.compositor import Differ

Pixels = NDArray[np.uint8]
_NO_ALPHA = (0, 1, 2, 0)  # given an alpha channel, Tk scans the whole image at every strip
_REST_SECONDS = 0.2
_MOST_BYTES = 2 << 30


class Surface:
    density = 1  # drawn pixels to each of Tk's, both ways

    def __init__(self, canvas: tk.Canvas) -> None:
        self.photo = tk.PhotoImage(master=canvas)
        canvas.create_image(0, 0, image=self.photo, anchor="nw")

    def resize(self, width: int, height: int) -> None:
        self._differ = Differ(height, width)
        self.photo.configure(width=width, height=height)

    def show(self, pixels: Pixels) -> None:
        height = len(pixels)
        for left, right, top, bottom in self._differ.strips(pixels):
            corners = np.array([[left, height - bottom], [right, height - top]], dtype=float)
            blit(self.photo, pixels, _NO_ALPHA, corners)


class RetinaSurface(Surface):
    """Only an `nsimage` is shown in full, and it can only be loaded from a file.

    That is too slow for every frame, so it covers the plot whenever that is at rest.
    """

    density = 2

    def __init__(self, canvas: tk.Canvas, clock: Clock) -> None:
        super().__init__(canvas)
        self._canvas, self._clock = canvas, clock
        self.still = ""  # the image's name, while it shows
        self._item = canvas.create_image(0, 0, anchor="nw")
        # Asked to repaint part of an nsimage, Tk stretches that part over the whole.
        canvas.bind("<Expose>", lambda _: canvas.itemconfigure(self._item, image=self.still))

    def resize(self, width: int, height: int) -> None:
        self._uncover()
        super().resize(width, height)

    def show(self, pixels: Pixels) -> None:
        self._uncover()
        size = pixels.shape[1], pixels.shape[0]
        self._full = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)
        super().show(np.array(self._full.reduce(self.density)))
        self._clock.after(_REST_SECONDS, self._cover)

    def _uncover(self) -> None:
        self._clock.cancel(self._cover)
        if self.still:
            self._canvas.itemconfigure(self._item, image="")
            self._canvas.tk.call("image", "delete", self.still)
            self.still = ""

    def _cover(self) -> None:
        if not self._canvas.winfo_exists() or _is_short_of_memory():
            return
        size = "-width", self.photo.width(), "-height", self.photo.height()
        try:
            with TemporaryDirectory() as folder:
                file = Path(folder, "plot.png")
                self._full.convert("RGB").save(file, compress_level=1)
                options = "-source", str(file), "-as", "file", *size
                self.still = str(self._canvas.tk.call("image", "create", "nsimage", *options))
        except OSError, tk.TclError:  # such as a full disk: the plot is still there, less sharp
            return
        self._canvas.itemconfigure(self._item, image=self.still)


def _is_short_of_memory() -> bool:
    """Tk 9.0 never frees all of a deleted nsimage."""
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > _MOST_BYTES
    return False


def surface_for(canvas: tk.Canvas, clock: Clock) -> Surface:
    has_nsimage = "nsimage" in map(str, canvas.image_types())  # Tk 9, on macOS
    return RetinaSurface(canvas, clock) if has_nsimage else Surface(canvas)
