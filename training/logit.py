"""Logistic regression, with a ridge that does not depend on a signal's scale."""

import numpy as np


def multinomial(options: np.ndarray, present: np.ndarray, chosen: np.ndarray, weights: np.ndarray, ridge: float):
    """By Newton's method. `options` is [question, option, signal]."""
    penalty = ridge * options[present].var(axis=0) + 1e-8
    coefficients = np.zeros(options.shape[2])
    for _ in range(10):
        scores = np.where(present, options @ coefficients, -np.inf)
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        expected = np.einsum("qo,qos->qs", shares, options)
        slope = weights @ (expected - options[np.arange(len(options)), chosen]) + penalty * coefficients
        spread = ((options - expected[:, None]) * np.sqrt(shares * weights[:, None])[..., None]).reshape(-1, len(slope))
        coefficients -= np.linalg.solve(spread.T @ spread + np.diag(penalty), slope)
    return coefficients


def binary(signals: np.ndarray, truths: np.ndarray, weights: np.ndarray, ridge: float = 0.002):
    options = np.stack([np.zeros_like(signals), signals], axis=1)
    return multinomial(options, np.ones(options.shape[:2], bool), truths.astype(int), weights, ridge)
