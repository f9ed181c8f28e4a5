"""Where the program's own files are."""

from pathlib import Path

ASSETS = Path(__file__).resolve().parents[1] / "assets"
