"""The same tests run alone and, from test_ranks, on the ranks of a launcher."""

import importlib
import os
import unittest
import warnings

import numpy as np

import lytikos

COMM = (
    importlib.import_module("mpi4py.MPI").COMM_WORLD if "LYTIKOS_ON_RANKS" in os.environ else None
)
alone_only = unittest.skipIf(COMM is not None, "it is for a single rank")
SCALARS = [np.float32, np.float64, np.complex64, np.complex128]


def random(shape, dtype=float, seed=0):
    parts = np.random.default_rng(seed).standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


class BindingTest(unittest.TestCase):
    def setUp(self):
        catcher = warnings.catch_warnings()
        catcher.__enter__()
        self.addCleanup(catcher.__exit__, None, None, None)
        warnings.simplefilter("error", lytikos.AccuracyWarning)

    def assert_near(self, found, expected, tolerance):
        self.assertEqual(np.shape(found), np.shape(expected))
        self.assertLessEqual(np.linalg.norm(found - expected), tolerance * np.linalg.norm(expected))
