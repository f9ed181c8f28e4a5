"""How the window is arranged. None of it is part of the work, so it is not saved or undone."""

from dataclasses import dataclass, field


@dataclass
class Screen:
    side_folded: bool = False
    presenting: bool = False
    table_wide: bool = False  # the Data tab has the plots' room
    unfolded: set[str] = field(default_factory=set)  # the open folds of the side panel

    def show_side(self) -> None:
        """For whatever needs the side panel to be seen."""
        self.side_folded = self.presenting = False
