"""Past any of these comes a quick refusal that names it."""

MAX_ROWS = 2_000_000
MAX_FEATURES = 50
MAX_LEVELS = 20  # of a category or a colour
MAX_STEPS = 1_000_000
MAX_DEGREE = 10
MAX_FILE_BYTES = 200_000_000
MAX_MAGNITUDE = 1e100  # squares, and sums of them, must stay finite
MAX_PINS = 4
