"""What the mouse and keys do on each kind of plot. No Tk here: places are matplotlib's pixels."""

from gui.pointers.columns import ColumnsPointer
from gui.pointers.data import BoundaryPointer, DataPointer
from gui.pointers.loss import CurvePointer, DegreePointer, MapPointer, SlicePointer, StrengthPointer
from gui.pointers.pointer import Pointer, TurningPointer

POINTERS: dict[str, type[Pointer]] = {
    "data": DataPointer,
    "boundary": BoundaryPointer,
    "columns": ColumnsPointer,
    "plane": TurningPointer,
    "bowl": TurningPointer,
    "map": MapPointer,
    "slice": SlicePointer,
    "curve": CurvePointer,
    "degrees": DegreePointer,
    "paths": StrengthPointer,
    "strengths": StrengthPointer,
}
