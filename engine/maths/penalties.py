"""A cost on large weights. b is spared, so each method is given W alone."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.maths.dataset import Array
from engine.maths.sparse_weights import sparse_weights

_TURN = np.linspace(0, 2 * np.pi, 121)


@dataclass(frozen=True)
class Penalty:
    """This one is no penalty at all."""

    strength: float = 0.0  # λ

    name: ClassVar[str] = "none"
    is_smooth: ClassVar[bool] = True
    # In numpy, on weights named {w}: its formula, `gradient`, and `shrink` by an amount `pull`.
    formula: ClassVar[str] = ""
    gradient_code: ClassVar[str] = ""
    shrink_code: ClassVar[str] = ""
    # Sets theta to the least of ½ θ·hessian·θ − target·θ plus this on the `penalised` of θ.
    solve_code: ClassVar[tuple[str, ...]] = ("theta = np.linalg.lstsq(hessian, target)[0]",)

    def value(self, weights: Array) -> Array | float:
        return 0.0

    def gradient(self, weights: Array) -> Array | float:
        """Of its smooth part."""
        return 0.0

    @property
    def curvature(self) -> float:
        return 0.0

    def shrink(self, weights: Array, rate: Array | float) -> Array:
        """What its corners do after each step."""
        return weights

    def steepest(self, weights: Array, gradient: Array) -> Array:
        """`gradient` with the corners' part. It is 0 at the minimum."""
        return gradient

    def solve(self, rows: Array, targets: Array, near: Array) -> Array:
        """The W with the least |rows·W − targets|² plus this. `rows` is a full triangle."""
        return np.asarray(np.linalg.solve(rows, targets), float)

    @classmethod
    def reach(cls, rows: Array, gradient: Array) -> tuple[float, float]:
        """The weakest and strongest λ worth trying, from the bowl and the slopes at W = 0."""
        usual = float(np.median(np.sum(rows**2, axis=0)))
        flattest = float(np.linalg.svd(rows, compute_uv=False)[-1] ** 2)
        return max(min(flattest, usual) / 300, 1e-8 * usual), 100 * usual

    def outline(self, pair: Array) -> Array:
        """The pairs of weights that cost as much as this one, as a closed path."""
        return np.empty((0, 2))


class Ridge(Penalty):
    """λ·ΣW²: every weight shrinks, and none reaches 0."""

    name, formula, gradient_code = "ridge", "strength × sum(W²)", "2 * strength * {w}"
    solve_code = ("theta = np.linalg.solve(hessian + np.diag(2 * strength * penalised), target)",)

    def value(self, weights: Array) -> Array:
        return self.strength * np.sum(weights**2, axis=-1)

    def gradient(self, weights: Array) -> Array:
        return 2 * self.strength * weights

    @property
    def curvature(self) -> float:
        return 2 * self.strength

    def solve(self, rows: Array, targets: Array, near: Array) -> Array:
        left, singular_values, right = np.linalg.svd(rows)
        return targets @ left * singular_values / (singular_values**2 + self.strength) @ right

    def outline(self, pair: Array) -> Array:
        return np.hypot(*pair) * np.column_stack([np.cos(_TURN), np.sin(_TURN)])


class Lasso(Penalty):
    """λ·Σ|W|: weak weights become exactly 0."""

    name, is_smooth, formula = "lasso", False, "strength × sum(|W|)"
    shrink_code = "np.sign({w}) * np.maximum(np.abs({w}) - pull, 0)"
    solve_code = (
        "size = np.ones(len(target))",
        "for repeat in range(20_000):",
        "    ridge = hessian * np.outer(size, size) + np.diag(strength * penalised)",
        "    before, theta = theta, size * np.linalg.solve(ridge, size * target)",
        "    size = np.sqrt(np.abs(theta)) ** penalised",
        "    if repeat and np.allclose(theta, before, rtol=1e-13, atol=1e-100):",
        "        break",
        "theta[np.abs(theta) < 1e-12 * np.abs(theta).max() + 1e-90] = 0",
    )

    def value(self, weights: Array) -> Array:
        return self.strength * np.abs(weights).sum(axis=-1)

    def shrink(self, weights: Array, rate: Array | float) -> Array:
        """The soft threshold: toward 0, and never past it."""
        pull = rate * self.strength
        return weights - np.minimum(np.maximum(weights, -pull), pull)

    def steepest(self, weights: Array, gradient: Array) -> Array:
        pulled = gradient + self.strength * np.sign(weights)
        return np.where(weights == 0, self.shrink(gradient, 1), pulled)

    def solve(self, rows: Array, targets: Array, near: Array) -> Array:
        return sparse_weights(rows, targets, self.strength, near)

    @classmethod
    def reach(cls, rows: Array, gradient: Array) -> tuple[float, float]:
        slopes = np.abs(gradient)
        return 1e-4 * float(max(np.median(slopes), slopes.max() / 1000)), 1.5 * float(slopes.max())

    def outline(self, pair: Array) -> Array:
        return np.abs(pair).sum() * np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])


NO_PENALTY = Penalty()
PENALTIES: dict[str, type[Penalty]] = {each.name: each for each in (Penalty, Ridge, Lasso)}
