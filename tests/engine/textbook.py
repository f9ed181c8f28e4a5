"""Inference as a textbook writes it, on the points themselves. No code is the engine's."""

import numpy as np
from scipy import stats


class Textbook:
    """Coefficients are in the order b, W₁, W₂, …"""

    def __init__(self, rows, degree=1, intercept=True):
        self.rows, self.model = np.asarray(rows, dtype=float), (degree, intercept)
        x, y = self.terms(self.rows[:, :-1]), self.rows[:, -1]
        self.coefs, self.df = np.linalg.lstsq(x, y)[0], len(y) - x.shape[1]
        self.s = np.sqrt(np.sum((y - x @ self.coefs) ** 2) / self.df)
        self.covariance = self.s**2 * np.linalg.inv(x.T @ x)
        self.errors = np.sqrt(self.covariance.diagonal())

    def terms(self, x):
        (degree, intercept), x = self.model, np.asarray(x, dtype=float)
        return np.hstack([x[:, :1] ** 0] * intercept + [x**k for k in range(1, degree + 1)])

    def at(self, x):
        return self.terms(x) @ self.coefs

    @property
    def p(self):
        return 2 * stats.t.sf(abs(self.coefs / self.errors), self.df)

    @property
    def ends(self):
        return np.array(stats.t.interval(0.95, self.df, self.coefs, self.errors))

    def intervals(self, x):
        """(for the mean and for a point, low and high, x)."""
        variance = np.diagonal(self.terms(x) @ self.covariance @ self.terms(x).T)
        spreads = np.sqrt([variance, variance + self.s**2])
        return np.array([stats.t.interval(0.95, self.df, self.at(x), each) for each in spreads])

    def without(self, point):
        return Textbook(np.delete(self.rows, point, axis=0), *self.model)

    @property
    def cooks(self):
        x = self.rows[:, :-1]
        moves = [self.without(point).at(x) - self.at(x) for point in range(len(x))]
        return np.sum(np.square(moves), axis=1) / (len(self.coefs) * self.s**2)
