"""The expected numbers, worked out in the plainest way and without the engine."""

import numpy as np
import pytest

STUDY = [[2, 40], [4, 55], [6, 70], [8, 92], [10, 98]]
DOZEN = [(0.6 + 0.78 * k, 1.4 + 0.55 * k + 0.7 * (-1) ** k) for k in range(12)]


def scored(points, w, b):
    """W, b, MSE and R²."""
    x, y = np.transpose(points)
    mse = np.mean((w * x + b - y) ** 2)
    return [w, b, mse, 1 - mse / np.var(y)]


def ols(points):
    return scored(points, *np.polyfit(*np.transpose(points), 1))


def descended(points, rate, steps, w=0.0, b=0.0):
    x, y = np.transpose(points)
    for _ in range(steps):
        errors = w * x + b - y
        w, b = w - rate * 2 * np.mean(errors * x), b - rate * 2 * np.mean(errors)
    return scored(points, w, b)


def rate_limit(points):
    design = np.column_stack([np.transpose(points)[0], np.ones(len(points))])
    return 2 / np.linalg.eigvalsh(2 * design.T @ design / len(points)).max()


def shown(values):
    """Equal to the four digits of a readout."""
    return pytest.approx(values, rel=6e-4, abs=6e-5)
