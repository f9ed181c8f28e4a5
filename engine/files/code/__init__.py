"""A short Python script that computes what is on screen."""

from engine.files.code.documents import save_script, script

__all__ = ["save_script", "script"]
