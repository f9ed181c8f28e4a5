"""The main window: wiring only."""

from argparse import Namespace
from functools import partial

import ttkbootstrap as ttk

from engine.teaching.catalog import Catalog
from gui.actions import experiment
from gui.actions.appearance import Appearance
from gui.actions.arguments import obey
from gui.actions.columns import Columns
from gui.actions.corrections import Corrections
from gui.actions.course import Course
from gui.actions.documents import Documents
from gui.actions.exports import exporting
from gui.actions.imports import Imports
from gui.actions.memory import Memory
from gui.actions.models import modelling
from gui.actions.sources import Sources
from gui.actions.uncertainty import asking_how_sure
from gui.analyst import Analyst
from gui.commands import IS_MAC, Command
from gui.dialogs.help import HelpDialog
from gui.dialogs.typed import NamesDialog, RangesDialog
from gui.errors import report_errors
from gui.keyboard import bind_keys
from gui.kit import Kit
from gui.panels.plot_area import PlotArea
from gui.panels.presentation import Presentation
from gui.panels.readouts import Readouts
from gui.panels.side_panel import SideHandle, SidePanel
from gui.panels.status import StatusLine
from gui.panels.top_bar import TopBar
from gui.panels.transport import Transport
from gui.plots.look import Look
from gui.renderer import Renderer
from gui.systems import hand_over_clipboard, warn_of_faulty_tk
from gui.widgets.menus import Entry, Submenu, menu_bar
from gui.widgets.typing_in import finish_typing
from gui.worker import favour_the_window

_FIRST_FILE_SECONDS = 0.6  # a file that opens sooner is on the very first screen


def _named(names: str) -> list[Entry]:
    """Commands by name, with | for a separator."""
    return [None if name == "|" else name for name in names.split()]


class App:
    def __init__(self, root: ttk.App, arguments: Namespace) -> None:
        self.root = root
        self.kit = kit = Kit(root, Look(Catalog()))
        self.workspace = workspace = kit.workspace
        report_errors(kit)
        Analyst(workspace, kit.worker, kit.clock)
        memory = Memory(kit)
        self.appearance = Appearance(kit, memory, arguments.lang)
        self.documents = Documents(kit, memory)
        self.columns, self.corrections = Columns(kit), Corrections(kit)
        self.course = Course(kit, memory)
        imports = Imports(kit, self.documents, self.corrections, self.course.open_file)
        self.sources = Sources(kit, memory, imports)
        obey(arguments, kit, imports)
        kit.commands.add(
            *experiment.editing(workspace),
            *experiment.running(workspace),
            *experiment.viewing(workspace),
            *modelling(kit),
            *asking_how_sure(kit),
            *exporting(kit),
            Command("rename", partial(NamesDialog, kit)),
            Command(
                "ranges",
                partial(RangesDialog, kit),
                lambda: workspace.experiment.is_flat,
                ("Mod-r",),
            ),
            Command("glossary", partial(HelpDialog, kit, "glossary"), keys=("F1",), in_text=True),
            Command("shortcuts", partial(HelpDialog, kit, "shortcuts")),
            Command("about", partial(HelpDialog, kit, "about")),
            # macOS has its own Quit key. Closing twice would pass over the warning of lost work.
            Command("quit", self.close, keys=() if IS_MAC else ("Mod-q",), in_text=True),
        )
        self._lay_out()
        self._add_menus()
        bind_keys(kit)
        root.protocol("WM_DELETE_WINDOW", self.close)
        if IS_MAC:
            root.createcommand("::tk::mac::Quit", self.close)
        kit.worker.wait("open", _FIRST_FILE_SECONDS)
        self.renderer = Renderer(kit, self.plots.views, [self.course.observe, self.documents.watch])
        warn_of_faulty_tk(root, workspace.notice)
        kit.refresh()
        root.deiconify()
        self.plots.main.focus_set()
        self.renderer.request()

    def _lay_out(self) -> None:
        kit, root, gap, screen = self.kit, self.root, self.kit.gap, self.kit.screen
        self.top_bar = TopBar(kit, root, self.sources.picker_entries, self.course.entries)
        self.top_bar.grid(row=0, column=0, columnspan=3, sticky="ew")
        rule = ttk.Separator(root)
        rule.grid(row=1, column=0, columnspan=3, sticky="ew")
        self.readouts = Readouts(kit, root)
        self.readouts.grid(row=2, column=0, sticky="ew", padx=gap(12), pady=(gap(6), 0))
        self.plots = PlotArea(kit, root, self.columns)
        self.plots.grid(row=3, column=0, sticky="nsew", pady=(gap(4), 0))
        self.transport = Transport(kit, root)
        self.transport.grid(row=4, column=0, sticky="new", padx=gap(12), pady=(gap(2), 0))
        kit.shown_if(
            self.transport,
            lambda: self.workspace.experiment.has_timeline and not screen.table_wide,
        )
        presentation = Presentation(kit, root)
        presentation.grid(row=4, column=2, rowspan=2, sticky="s", padx=gap(12), pady=gap(4))
        kit.shown_if(presentation, presentation.has_rate)
        handle = SideHandle(kit, root)
        handle.grid(row=2, column=1, rowspan=3)
        self.side = SidePanel(kit, root, self.course, (self.columns, self.corrections))
        kit.follow(
            root,
            lambda: (screen.side_folded or screen.presenting, screen.table_wide),
            self._place_side,
        )
        for part in self.top_bar, rule:
            kit.shown_if(part, lambda: not screen.presenting)
        kit.shown_if(handle, lambda: not (screen.presenting or screen.table_wide))
        kit.shown_if(self.plots, lambda: not screen.table_wide)
        self.status = StatusLine(kit, root)
        self.status.grid(row=5, column=0, columnspan=3, sticky="ew")

        def make_room(for_rate: bool) -> None:
            self.status.grid_configure(columnspan=1 if for_rate else 3)
            for part in self.readouts, self.plots:
                part.grid_configure(columnspan=3 if for_rate else 1)

        kit.follow(root, presentation.has_rate, make_room)
        root.columnconfigure(0, weight=1)
        root.rowconfigure(3, weight=1)

    def _place_side(self, state: tuple[bool, bool]) -> None:
        """A wide table has the plots' room, under the readouts."""
        (is_hidden, is_wide), gap = state, self.kit.gap
        row, column, left = (3, 0, gap(10)) if is_wide else (2, 2, 0)
        self.side.grid(row=row, rowspan=5 - row, column=column, columnspan=3 - column)
        self.side.grid(sticky="nsew", padx=(left, gap(10)), pady=(gap(8), 0))
        if is_hidden:
            self.side.grid_remove()

    def _add_menus(self) -> None:
        def submenu(key: str, names: str) -> Submenu:
            return Submenu(key, partial(_named, names))

        file = [
            *_named("new open"),
            Submenu("recent", self.sources.recent_entries),
            Submenu("unsaved", self.documents.leftover_entries),
            *_named("generate | save save_as"),
            submenu(
                "export",
                "export_image export_gif export_data export_table export_epochs"
                " export_coefficients export_code",
            ),
            *_named("| quit"),
        ]
        edit = [
            *_named("undo redo | copy paste copy_code copy_coefficients | select_all deselect"),
            *_named("leave_out take_back delete clear locked |"),
            Submenu("columns", self.columns.entries),
            "rename",
        ]
        view = [
            *_named("mine ols gd"),
            submenu(
                "run",
                "play step back reset end | continue descend_from_guess many_starts"
                " | pin unpin race lanes",
            ),
            submenu(
                "show", "residuals squares ols_line mean_line mae_line residual_plot reveal predict"
            ),
            submenu(
                "how_sure",
                "resample fresh_samples | confidence_band prediction_band influence coefficients",
            ),
            submenu("tabs", "settings_tab data_tab maths_tab code_tab | wide_table check_sklearn"),
            *_named("| fit_view zoom_in zoom_out ranges | side_panel full_screen present"),
            *_named("| larger_text smaller_text dark"),
            Submenu("language", self.appearance.language_entries),
        ]
        menus = {"file": lambda: file, "edit": lambda: edit, "view": lambda: view}
        menu_bar(
            self.kit,
            menus
            | {"lessons": self.course.entries, "help": partial(_named, "glossary shortcuts about")},
        )

    def run(self) -> None:
        favour_the_window()
        self.root.mainloop()

    def close(self) -> None:
        finish_typing(self.root)
        self.course.observe()
        self.course.write_progress()
        if self.documents.close():
            for name in list(self.kit.worker.jobs):
                self.kit.worker.drop(name)
            self.kit.clock.stop()
            hand_over_clipboard(self.root)
            self.root.destroy()
