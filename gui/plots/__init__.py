"""matplotlib Figures with no Tk, used for both the screen and export."""

import os

from engine.paths import ASSETS


def _ignore_the_users_settings() -> None:
    """They could restyle the plots, ask for LaTeX, or stop matplotlib from loading at all."""
    os.environ["MATPLOTLIBRC"] = str(ASSETS / "matplotlibrc")
    os.environ.pop("MPLBACKEND", None)
    import matplotlib

    # A matplotlibrc in the working folder is read even so. Touching "backend" would load pyplot.
    defaults = matplotlib.rcParamsDefault
    matplotlib.rcParams.update({name: defaults[name] for name in defaults if name != "backend"})


_ignore_the_users_settings()
