"""A made-up table of cars, with a label, a category, a gap and columns to spare."""

import numpy as np

NAMES = "mpg", "cylinders", "power", "weight", "maker", "origin", "name"
MAKERS = "Ash", "Birch", "Cedar"
COUNT, NO_POWER = 40, 6  # the row at that position has no power


def cars(count=COUNT):
    random = np.random.default_rng(14)
    weight = random.permutation(np.linspace(1700, 4900, count).round())
    origin = np.arange(count) % 3 + 1
    mpg = np.exp(4.1 - weight / 2900 + 0.1 * origin + random.normal(0, 0.08, count)).round(1)
    power = (weight / 30 + random.normal(0, 9, count)).round()
    power[NO_POWER] = np.nan
    columns = mpg, 4 + 2 * (weight > 3000), power, weight
    makers = np.array(MAKERS)[random.integers(0, 3, count)]
    labels = np.array([f"car {number}" for number in range(count)])
    return dict(zip(NAMES, (*columns, makers, origin, labels), strict=True))


def write(folder, count=COUNT):
    columns = [[str(cell).removesuffix(".0") for cell in c.tolist()] for c in cars(count).values()]
    lines = [NAMES, *zip(*columns, strict=True)]
    path = folder / "cars.csv"
    path.write_text("".join(",".join(line).replace("nan", "?") + "\n" for line in lines))
    return path
