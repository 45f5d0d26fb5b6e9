"""Fitting a probability to a few features."""

import numpy as np


def logistic(features, outcomes, penalty: float = 1.0) -> np.ndarray:
    """The weights, then the bias, by Newton's method."""
    rows = np.c_[np.array(features, float), np.ones(len(features))]
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = rows.T * (chances * (1 - chances)) @ rows + penalty * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (outcomes - chances) - penalty * weights)
    return weights
