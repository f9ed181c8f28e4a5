"""The experiment, its history and the playhead."""
