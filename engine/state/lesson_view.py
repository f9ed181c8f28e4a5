"""Which parts of the window a lesson shows or points at, and their names."""

ALWAYS_SHOWN = (
    *("data_plot", "W", "b", "mse", "r2", "history"),
    *("reset", "back", "play", "step", "end", "timeline", "speed"),  # whenever descent is chosen
)
SHOWN_ON_REQUEST = (
    *("data_picker", "columns", "method", "upper_plot", "lower_plot", "status"),
    *("rate", "epochs", "standardize", "pin", "race"),
    *("loss", "start", "seed", "continue", "threshold", "optimizer", "batch_size", "momentum"),
    *("guess_w", "guess_b", "reveal", "descend_from_guess"),
    *("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot"),
    *("predict", "degree", "intercept", "holdout", "holdout_seed"),
    *("shape", "many_starts", "decay", "hold_out", "penalty", "strength", "cross_validate"),
    *("resample", "fresh_samples", "draw_seed", "drawn_weight"),
    *("confidence_band", "prediction_band", "influence", "coefficients"),
    *("data_tab", "maths_tab", "code_tab", "code_style", "copy_code", "check_sklearn"),
)
CONTROLS = frozenset((*ALWAYS_SHOWN, *SHOWN_ON_REQUEST))


class LessonView:
    def __init__(self) -> None:
        self.begin_step()

    def begin_step(
        self, controls: frozenset[str] | None = None, point_at: str | None = None, code: str = ""
    ) -> None:
        """With no arguments, there is no lesson and everything shows."""
        self.shown_controls, self.pointed_control, self.pointed_code = controls, point_at, code
        self.used: frozenset[str] = frozenset()  # commands that have been run, for checks

    def stop_pointing(self) -> None:
        self.pointed_control = None

    def note_use(self, *commands: str) -> None:
        self.used |= set(commands)

    def shows(self, control: str) -> bool:
        wanted = self.shown_controls
        return wanted is None or control in wanted or control in ALWAYS_SHOWN
