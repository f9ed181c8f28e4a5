"""The names by which a lesson shows a part of the window, or points at it."""

ALWAYS_SHOWN = (
    *("data_plot", "W", "b", "mse", "r2", "history"),
    *("reset", "back", "play", "step", "end", "timeline", "speed"),  # whenever descent is chosen
)
SHOWN_ON_REQUEST = (
    *("data_picker", "method", "upper_plot", "lower_plot", "status"),
    *("rate", "epochs", "standardize", "pin", "race"),
    *("loss", "start", "seed", "continue", "threshold", "optimizer", "batch_size", "momentum"),
    *("guess_w", "guess_b", "reveal", "descend_from_guess"),
    *("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot"),
    *("predict", "degree", "intercept", "holdout", "holdout_seed"),
    *("data_tab", "maths_tab", "code_tab", "code_style", "copy_code", "check_sklearn"),
)
CONTROLS = frozenset((*ALWAYS_SHOWN, *SHOWN_ON_REQUEST))
