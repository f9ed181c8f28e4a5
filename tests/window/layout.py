"""Finds what is clipped, covered or out of reach in a window."""

from functools import partial
from itertools import combinations

from gui.widgets.scrolling import Scrolling
from tests.window.driver import descendants

CONTROLS = "TButton", "TCheckbutton", "TMenubutton", "TEntry", "Button"


def box(widget):
    x, y = widget.winfo_rootx(), widget.winfo_rooty()
    return x, y, x + widget.winfo_width(), y + widget.winfo_height()


def ancestors(widget):
    while widget is not widget.winfo_toplevel():
        widget = widget.master
        yield widget


def seen_part(widget):
    lefts, tops, rights, bottoms = zip(*map(box, (widget, *ancestors(widget))), strict=True)
    return max(lefts), max(tops), min(rights), min(bottoms)


def _words(widget):
    return "" if widget.winfo_class() == "TEntry" else str(widget["text"])


def _text_width(widget):
    font = widget["font"] if widget.winfo_class() == "TLabel" else ""
    measure = partial(widget.tk.call, "font", "measure", font or "TkDefaultFont")
    return max(int(measure(line)) for line in _words(widget).split("\n"))


def _inked(widget):
    """The box, but only as wide as the words of a label that is given more room than that."""
    left, top, right, bottom = box(widget)
    if widget.winfo_class() == "TLabel" and not _wraps(widget):
        right = left + _text_width(widget)
    return left, top, right, bottom


def _wraps(widget):
    return widget.winfo_class() in ("TLabel", "Button") and str(widget["wraplength"]) not in "0"


def _cuts_its_number(field):
    """Whether Tk has put either end of the text outside the field."""
    text = field.get()
    if not any(letter.isdigit() for letter in text) or len(text) > 24:
        return False
    (left, *_), (x, _, width, _) = field.bbox(0), field.bbox(len(text) - 1)
    return field.xview() != (0, 1) or left < 0 or x + width > field.winfo_width()


def faults(top):
    widgets = [
        widget
        for widget in descendants(top)
        if widget.winfo_viewable()
        and widget.winfo_toplevel() is top
        and widget.winfo_class() in (*CONTROLS, "TLabel")
        and (_words(widget) or widget.winfo_class() == "TEntry")
    ]
    found, visible = [], {}
    for widget in widgets:
        ink, seen = _inked(widget), seen_part(widget)
        scrolls = any(isinstance(parent, Scrolling) for parent in ancestors(widget))
        cut_off = ink[0] < seen[0] or ink[2] > seen[2]
        cut_off |= not scrolls and (ink[1] < seen[1] or ink[3] > seen[3])
        if widget.winfo_class() == "TLabel" or _wraps(widget):
            squeezed = widget.winfo_height() < widget.winfo_reqheight()
        elif str(widget["width"]) == "1":
            squeezed = widget.winfo_width() < _text_width(widget) + 10
        else:
            squeezed = widget.winfo_width() < widget.winfo_reqwidth()
        if widget.winfo_class() == "TEntry" and _cuts_its_number(widget):
            found.append(f"cut number: {widget.get()}")
        if cut_off or squeezed:
            found.append(f"clipped: {_words(widget) or widget}")
        visible[widget] = seen[0], seen[1], min(ink[2], seen[2]), seen[3]
    for (one, a), (other, b) in combinations(visible.items(), 2):
        if min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1]) + 2:
            found.append(f"overlapping: {_words(one) or one} and {_words(other) or other}")
    return found
