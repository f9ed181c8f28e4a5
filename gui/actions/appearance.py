"""Language, theme, text size and full screen, and remembering them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.teaching.catalog import Catalog, language_for, languages
from gui.actions.memory import Memory
from gui.commands import IS_MAC, Command
from gui.kit import Kit
from gui.plots.fonts import hangul_font
from gui.plots.look import DARK, LIGHT
from gui.systems import system_language
from gui.theme import SMALLEST_WINDOW, TEXT_SCALES, apply_fonts, apply_palette, screen_scale
from gui.widgets.menus import Item

_OPENING_SIZE = (1280, 760)


class Appearance:
    def __init__(self, kit: Kit, memory: Memory, language: str | None) -> None:
        self._kit, self._memory, root = kit, memory, kit.root
        self._speak(language or language_for(memory.now.language or system_language(root)))
        self._paint(dark=memory.now.dark)
        self._resize(
            max(s for s in self._scales() if s <= max(memory.now.text_scale, TEXT_SCALES[0]))
        )
        screen = root.winfo_screenwidth(), root.winfo_screenheight()
        width, height = (
            min(kit.px(wanted), has) for wanted, has in zip(_OPENING_SIZE, screen, strict=True)
        )
        bars = 70 if root.tk.call("tk", "windowingsystem") == "x11" else 110  # title, menu, tasks
        height = min(height, screen[1] - kit.gap(bars))
        left, top = (screen[0] - width) // 2, max(screen[1] - height - kit.gap(100), 0) // 3
        root.geometry(f"{width}x{height}+{left}+{top}")
        kit.commands.add(
            Command(
                "larger_text",
                partial(self._step, 1),
                lambda: kit.text_scale < self._scales()[-1] and not kit.screen.presenting,
                ("Mod-plus", "Mod-equal"),
                in_text=True,
            ),
            Command(
                "smaller_text",
                partial(self._step, -1),
                lambda: kit.text_scale > TEXT_SCALES[0] and not kit.screen.presenting,
                ("Mod-minus",),
                in_text=True,
            ),
            Command(
                "dark", self._switch_theme, keys=("Mod-d",), checked=lambda: kit.palette is DARK
            ),
            Command(
                "full_screen",
                lambda: root.attributes("-fullscreen", not self._is_full()),
                keys=("Control-Mod-f",) if IS_MAC else ("F11",),
                checked=self._is_full,
                in_text=True,
            ),
        )

    def _is_full(self) -> bool:
        return bool(self._kit.root.attributes("-fullscreen"))

    def language_entries(self) -> Iterator[Item]:
        for code in languages():
            chosen = code == self._kit.look.say.language
            yield Item(Catalog(code)("language.name"), partial(self.switch_language, code), chosen)

    def switch_language(self, code: str) -> None:
        self._speak(code)
        self._memory.set(language=code)

    def _speak(self, code: str) -> None:
        kit = self._kit
        kit.look = replace(kit.look, say=Catalog(code))
        if any("가" <= letter <= "힣" for letter in kit.say("language.name")) and not hangul_font():
            kit.workspace.notice.tell(
                Catalog()("window.no_hangul_font")
            )  # in letters that can be read

    def _switch_theme(self) -> None:
        self._paint(dark=self._kit.palette is not DARK)
        self._memory.set(dark=self._kit.palette is DARK)

    def _paint(self, *, dark: bool) -> None:
        self._kit.look = replace(self._kit.look, palette=DARK if dark else LIGHT)
        apply_palette(self._kit.root, self._kit.palette)

    def _scales(self) -> list[float]:
        """The text sizes at which the window still fits this screen."""
        root = self._kit.root
        screen = root.winfo_screenwidth(), root.winfo_screenheight()
        room = min(has / needs for has, needs in zip(screen, SMALLEST_WINDOW, strict=True))
        return [scale for scale in TEXT_SCALES if scale <= max(room / screen_scale(root), 1)]

    def _step(self, way: int) -> None:
        self._resize(TEXT_SCALES[TEXT_SCALES.index(self._kit.text_scale) + way])
        self._memory.set(text_scale=self._kit.text_scale)

    def _resize(self, text_scale: float) -> None:
        kit = self._kit
        kit.text_scale = text_scale
        apply_fonts(kit.root, kit.scale)
        screen = kit.root.winfo_screenwidth(), kit.root.winfo_screenheight()
        kit.root.minsize(*map(min, map(kit.px, SMALLEST_WINDOW), screen))
