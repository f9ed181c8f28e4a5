"""Words, diagnoses, built-in data and lessons."""
