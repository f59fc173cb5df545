"""What examples/regression.cpp computes, in NumPy, with the gradient by differences."""

import numpy as np

N = 500
INDICES = np.arange(N + 40)
SITES = np.outer(INDICES, [0.7548776662466927, 0.5698402909980532]) % 1
TRUTH = np.sin(7 * SITES[:, 0] * (1 + SITES[:, 1])) + SITES[:, 1]
Y = (TRUTH + 0.2 * np.sqrt(3) * (INDICES**3 % 1019 / 1018 - 0.5))[:N]
SQUARES = ((SITES[:, None] - SITES) ** 2).sum(axis=2)


def covariances(logs):
    """Among all sites without noise, and among the data."""
    amplitude, length, noise = np.exp(logs)
    signal = amplitude**2 * np.exp(-SQUARES / (2 * length**2))
    return signal, signal[:N, :N] + noise**2 * np.eye(N)


def likelihood(logs):
    k = covariances(logs)[1]
    return -(Y @ np.linalg.solve(k, Y) + np.linalg.slogdet(k)[1] + N * np.log(2 * np.pi)) / 2


def gradient(logs, step=1e-3):
    def slope(shift):
        return (likelihood(logs + shift) - likelihood(logs - shift)) / (2 * shift.max())

    return [(4 * slope(each) - slope(2 * each)) / 3 for each in step * np.eye(3)]


def predictions(logs):
    """Their means, and their standard deviations."""
    signal, k = covariances(logs)
    weights = np.linalg.solve(k, signal[:N, N:])
    return weights.T @ Y, np.sqrt(np.diag(signal[N:, N:] - signal[N:, :N] @ weights))
