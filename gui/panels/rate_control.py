"""The learning rate's slider. Its labels say what a step does, and its colours how the run ends."""

import math
import tkinter as tk
from functools import partial

import numpy as np

from engine.maths.rate_scale import RateScale
from engine.maths.rate_survey import Survey, survey
from engine.maths.runs import Run
from engine.rounding import round_to_about, round_up
from engine.state import edits
from engine.teaching.path_diagnosis import is_trapped
from gui.kit import Kit
from gui.widgets.slider import Slider, Stretch

_CURVE, _LABELS = 48, 15  # pixels above and below the track
_SAMPLES = np.linspace(0, 1, 53)
_NEAR_LIMIT = np.array([0.99, 0.997, 0.9995, 1.0001])  # the best rate often lies this close


class RateSlider(Slider):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        self._workspace = kit.workspace
        self._surveyed: tuple[RateScale, Survey] | None = None
        super().__init__(
            kit,
            parent,
            self._rate_share,
            self._set,
            nudge=self._nudge,
            stretches=self._outcomes,
            hold=kit.workspace.playhead.look_ahead,
            room=(_CURVE, _LABELS),
        )
        kit.follow(self, self._subject, lambda _: self._survey())
        kit.follow(self, self._zone_marks, lambda _: self._mark_zones())
        kit.follow(self, self._curve, self._draw_curve)
        kit.follow(self, lambda: (self._need(), self._width, kit.scale, kit.palette), self._say)

    @property
    def _run(self) -> Run | None:
        return self._workspace.analysis.run

    @property
    def _foretells(self) -> bool:
        return self._workspace.lesson.shows("zones")

    def _scale(self, run: Run) -> RateScale:
        return RateScale.of(run) if self._foretells else RateScale.by_decades(run)

    def share_of(self, rate: float) -> float:
        return float(self._scale(self._run).share(rate)) if self._run else 0

    def _rate_share(self) -> float:
        rate = self._workspace.experiment.descent.rate
        return self.share_of(rate or self._run.auto.rate) if self._run else 0

    def _use(self, rate: float) -> None:
        self._workspace.edit(edits.set_descent(self._workspace.experiment, self._run, rate=rate))

    def _set(self, share: float) -> None:
        if self._run:
            self._use(self._scale(self._run).round_rate(share))

    def _nudge(self, way: int) -> None:
        if self._run:
            rate = (self._workspace.experiment.descent.rate or self._run.rate) * 1.12**way
            self._use(min(max(round_to_about(rate, rate / 10), 1e-300), 1e100))

    # What other rates would do

    def _subject(self) -> tuple[object, ...] | None:
        """All but the rate. While points are dragged the old curve stands, as it hardly changes."""
        run, workspace = self._run, self._workspace
        if run is None or not self._foretells:
            return None
        if workspace.history.held and not workspace.playhead.looks_ahead:
            return None
        steps = None if run.closed_form else run.planned_steps
        return run.objective, run.optimizer, run.start.tolist(), steps

    def _survey(self) -> None:
        self._kit.worker.drop("survey")
        if (run := self._run) and self._subject():
            scale = RateScale.of(run)
            rates = np.sort(np.append(scale.rate(_SAMPLES), _NEAR_LIMIT * (run.limit or np.nan)))
            work = partial(survey, run, rates[~np.isnan(rates)])
            self._kit.worker.start("survey", work, partial(self._accept, scale))

    def _accept(self, scale: RateScale, found: Survey) -> None:
        self._surveyed = scale, found
        self._kit.changed()

    def _outcomes(self) -> list[Stretch]:
        """Under the thumb it is always the present run's own."""
        run, palette = self._run, self._kit.palette
        if not (run and self._surveyed and self._foretells):
            return [Stretch(1, palette.unfinished)]
        (scale, found), own = self._surveyed, self.share_of(run.rate)
        shares, endings = scale.share(found.rates).tolist(), found.endings(run.epochs)
        if ending := run.ending:
            at = int(np.searchsorted(shares, own))
            shares.insert(at, own)
            endings.insert(at, ending)
        ends = [*((np.add(shares[:-1], shares[1:]) / 2).tolist()), 1]
        colors = {"lands": palette.lands, "short": palette.unfinished, "diverges": palette.diverges}
        changes = zip(ends, endings, [*endings[1:], ""], strict=True)
        return [Stretch(end, colors[this]) for end, this, following in changes if this != following]

    def _zone_marks(self) -> tuple[object, ...]:
        names = (
            [self._kit.say(f"zone.{zone.name}") for zone in self._run.zones] if self._run else []
        )
        return names, self._foretells, self._width, self._kit.scale, self._kit.palette

    def _mark_zones(self) -> None:
        kit, zones = self._kit, self._run.zones if self._run and self._foretells else ()
        self.delete("zone")
        top, style = self._middle + kit.px(5), {"fill": kit.palette.muted, "tags": "zone"}
        for position, zone in enumerate(zones):
            left, right = (self.x_of((position + side) / len(zones)) for side in (0, 1))
            words = kit.fitted(kit.say(f"zone.{zone.name}"), 1.25 * (right - left), "Small")
            self.create_text(
                (left + right) // 2, top + kit.px(11), text=words, font="Small", **style
            )  # type: ignore[call-overload]
            if position:
                self.create_line(left, top, left, top + kit.px(5), **style)  # type: ignore[call-overload]

    def _curve(self) -> tuple[object, ...]:
        run = self._run
        epochs, wall = (
            (run.epochs, run.limit and self.x_of(self.share_of(run.limit))) if run else (0, 0)
        )
        found = self._surveyed[1] if self._surveyed and run else None
        return (
            id(found),
            self._foretells,
            epochs,
            wall,
            self._width,
            self._kit.scale,
            self._kit.palette,
        )

    def _draw_curve(self, _: object) -> None:
        """The epochs that each rate needs, against a dashed line at those that the run has."""
        kit, palette, run = self._kit, self._kit.palette, self._run
        self.delete("curve")
        if not (run and self._surveyed and self._foretells):
            return
        (scale, found), top, floor = self._surveyed, kit.px(15), self._middle - kit.px(10)
        known, allowed = np.isfinite(found.epochs), math.log(run.epochs)
        heights = np.log(np.where(known, found.epochs, run.epochs).clip(min=1))
        low = min(heights.min(), allowed)
        high = max(heights.max(), allowed, low + 1)

        def y_of(height: float) -> float:
            return floor - (floor - top) * (height - low) / (high - low)

        wall = self.x_of(self.share_of(run.limit) if run.limit else 1)
        level = self.x_of(0), y_of(allowed), wall, y_of(allowed)
        self.create_line(*level, fill=palette.border, dash=(3, 3), tags="curve")
        xs = [self.x_of(share) for share in scale.share(found.rates).tolist()]
        for stretch in np.split(np.arange(len(xs)), np.flatnonzero(np.diff(known)) + 1):
            if known[stretch[0]]:
                spots = [(float(xs[at]), y_of(heights[at])) for at in stretch]
                self.create_line(
                    [*spots, spots[-1]], fill=palette.text, width=kit.px(2), tags="curve"
                )
        if run.limit:
            ends = wall, top, wall, self._middle
            self.create_line(*ends, fill=palette.diverges, width=kit.px(3), tags="curve")
        self.tag_lower("curve")

    def _need(self) -> str:
        run, say = self._run, self._kit.say
        if not (run and run.ending and self._foretells):
            return ""
        if (
            run.ending == "diverges"
            or math.isinf(run.landing)
            or not run.objective.best
            or is_trapped(run, run.steps)
        ):
            return say("survey.never")
        if run.landing > run.steps and not run.closed_form:
            return say("survey.longer", count=math.ceil(run.steps / run.steps_per_epoch))
        return say(
            "survey.needs", count=int(round_up(math.ceil(run.landing / run.steps_per_epoch), 2))
        )

    def _say(self, state: tuple[str, int, float, object]) -> None:
        kit = self._kit
        self.delete("need")
        at = self._width - kit.px(2), 0
        self.create_text(
            *at, text=state[0], anchor="ne", font="Small", fill=kit.palette.text, tags="need"
        )
