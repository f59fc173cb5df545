"""The arrays of CuPy, PyTorch and JAX, on a real GPU. Each test skips without its package."""

import importlib
import os
import unittest

import numpy as np

import lytikos

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # JAX would take most of the GPU


def package(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"it needs {name}") from None


def system(dtype, n=300):
    """A, X and B = A X."""
    random = np.random.default_rng(n)
    unit = 1j if np.dtype(dtype).kind == "c" else 1
    a = (random.normal(size=(n, n)) + unit * n * np.eye(n)).astype(dtype)
    x = (unit * random.normal(size=(n, 3))).astype(dtype)
    return a, x, a @ x


class Frameworks(unittest.TestCase):
    def assert_solves(self, to_device, to_host):
        for dtype in ("float32", "float64", "complex64", "complex128"):
            a, x, b = system(dtype)
            matrix = to_device(a)
            found = lytikos.lu(matrix).solve(to_device(b))
            self.assertIsInstance(found, lytikos.DeviceArray)
            np.testing.assert_allclose(to_host(found), x, atol=100 * np.finfo(dtype).eps)
            np.testing.assert_array_equal(lytikos.DeviceArray(matrix).to_numpy(), a)

    def test_cupy(self):
        cupy = package("cupy")
        for place in (cupy.asarray, lambda array: cupy.asarray(array, order="F")):
            self.assert_solves(place, lambda x: cupy.from_dlpack(x).get())

    def test_a_call_waits_for_work_on_another_stream(self):
        cupy = package("cupy")
        ones = cupy.ones((6000, 6000))
        with cupy.cuda.Stream(non_blocking=True):
            a = cupy.eye(50) * (ones @ ones @ ones)[0, 0]
            x = lytikos.lu(a).solve(cupy.full(50, 6000.0**2))
        np.testing.assert_allclose(x.to_numpy(), 1, rtol=1e-15)

    def test_pytorch(self):
        torch = package("torch")
        self.assert_solves(
            lambda array: torch.from_numpy(array).cuda(),
            lambda x: torch.from_dlpack(x).cpu().numpy(),
        )

    def test_a_lazily_conjugated_tensor_is_refused_in_pytorchs_words(self):
        torch = package("torch")
        with self.assertRaisesRegex(Exception, "conjugate bit"):
            lytikos.lu(torch.eye(3, dtype=torch.complex128, device="cuda").conj())

    def test_a_lazily_negated_tensor_keeps_its_sign_or_is_refused(self):
        torch = package("torch")
        minus_one = (1j * torch.eye(3, dtype=torch.complex128, device="cuda")).conj().imag
        try:
            x = lytikos.lu(minus_one).solve(np.ones(3))
        except (BufferError, ValueError) as refusal:
            self.assertIn("resolve_neg", str(refusal))
        else:
            np.testing.assert_array_equal(x, -1)

    def test_jax(self):
        jax = package("jax")
        jax.config.update("jax_enable_x64", True)
        self.assert_solves(jax.numpy.asarray, lambda x: np.asarray(jax.numpy.from_dlpack(x)))
