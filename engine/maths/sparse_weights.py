"""The lasso's exact solution, by finding which weights are not 0 and what their signs are."""

import numpy as np

from engine.maths.dataset import Array


def sparse_weights(rows: Array, targets: Array, strength: float, near: Array) -> Array:
    """The W with the least |rows·W − targets|² + strength·Σ|W|, searched for from `near`.

    With the signs known, Σ|W| is linear and one solve gives W. A weight that would change its
    sign on the way there is set to 0, and a 0 that is pulled by more than `strength` is freed.
    """
    weights, signs = near.copy(), np.sign(near)
    for _ in range(20 * len(near) + 20):  # it needs about one turn a weight; rounding can cycle
        free, goal = signs != 0, np.zeros(len(near))
        turn, triangle = np.linalg.qr(rows[:, free])
        pull = np.linalg.solve(triangle.T, signs[free] * strength / 2)
        goal[free] = np.linalg.solve(triangle, targets @ turn - pull)
        if (crossing := goal * signs < 0).any():
            shares = np.full(len(near), np.inf)
            shares[crossing] = weights[crossing] / (weights - goal)[crossing]
            weights += shares.min() * (goal - weights)
            weights[shares.argmin()] = signs[shares.argmin()] = 0
            continue
        weights = goal
        slopes = np.where(free, 0, 2 * (rows @ weights - targets) @ rows)
        strongest = np.abs(slopes).argmax()
        if abs(slopes[strongest]) <= strength * (1 + 1e-10):
            break
        signs[strongest] = -np.sign(slopes[strongest])
    return weights
