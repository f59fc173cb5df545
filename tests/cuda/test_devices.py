"""Python on a machine with two GPUs, where another library changes the current one."""

import ctypes
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import lytikos

RUNTIME = ctypes.CDLL("libcudart.so.13")


def answer_of(function):
    number = ctypes.c_int()
    function(ctypes.byref(number))
    return number.value


class OnAnotherGpu:
    """Exports one of Lytikos's own arrays, with the next GPU's number in its DLPack tensor."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return 2, 1

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__()
        address_of = ctypes.pythonapi.PyCapsule_GetPointer
        address_of.restype, address_of.argtypes = (
            ctypes.c_void_p,
            [ctypes.py_object, ctypes.c_char_p],
        )
        ctypes.c_int32.from_address(address_of(capsule, b"dltensor") + 12).value = 1
        return capsule


@unittest.skipIf(answer_of(RUNTIME.cudaGetDeviceCount) < 2, "it needs two GPUs")
class CurrentGpu(unittest.TestCase):
    def setUp(self):
        RUNTIME.cudaSetDevice(1)

    def test_a_call_works_on_its_own_gpu_and_leaves_the_callers(self):
        factor = lytikos.lu(lytikos.to_device(2 * np.eye(40)))
        x = factor.solve(lytikos.to_device(np.ones(40)))
        self.assertEqual(x.__dlpack_device__(), (2, 0))
        np.testing.assert_array_equal(x.to_numpy(), 0.5)
        del factor, x
        self.assertEqual(answer_of(RUNTIME.cudaGetDevice), 1)

    def test_a_callback_may_choose_another_gpu(self):
        def inverted(callback):
            waves = lytikos.Helmholtz(np.ones((8, 8)), spacing=1, frequency=0.1, layer=3)
            waves.invert((4, 4), receivers=(1, 1), observed=0.1, iterations=2, callback=callback)
            return waves.model

        found = inverted(lambda *_: RUNTIME.cudaSetDevice(1))
        np.testing.assert_array_equal(found, inverted(None))

    def test_an_array_on_the_callers_gpu_is_refused(self):
        with self.assertRaisesRegex(ValueError, r"device \(2, 1\), and Lytikos works on \(2, 0\)"):
            lytikos.lu(OnAnotherGpu(lytikos.to_device(np.eye(3))))

    def test_a_new_thread_solves(self):
        solve = ThreadPoolExecutor(1).submit(lambda: lytikos.lu([[4.0]]).solve([2.0]))
        self.assertEqual(solve.result().tolist(), [0.5])
