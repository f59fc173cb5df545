""".npy files as NumPy writes them, broken ones, and output that cannot be written."""

import io
import os
import resource
import signal
import subprocess

import numpy as np
from program import PROGRAM, QUICK_START, ProgramTest

A = np.array([[3, 1, 0, 2, 1], [1, 4, 1, 0, 0], [0, 2, 5, 1, 3], [7, 0, 1, 6, 1], [1, 1, 0, 2, 9]])
KNOWN = 1 + np.arange(5)


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


class Reading(ProgramTest):
    def assert_reads(self, a, scalar, version=None, ranks=1):
        self.write("a.npy", npy_bytes(a, version))
        self.save("b.npy", (a @ KNOWN).astype("c8" if scalar in "cz" else "f4"))
        report = self.report("lu --matrix=a.npy --rhs=b.npy --output=x.npy --block=2", ranks)
        self.assertEqual(report["scalar"], scalar)
        np.testing.assert_allclose(self.load("x.npy"), KNOWN, rtol=1e-4)

    def test_every_numeric_type_in_both_byte_orders(self):
        self.assert_reads(A > 2, "d")
        for index, name in enumerate(["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8"]):
            a = A if name[0] == "u" else -A
            self.assert_reads(a.astype("<>"[index % 2] + name), "d")
        for name, scalar in [("f2", "s"), ("f4", "s"), ("f8", "d"), ("c8", "c"), ("c16", "z")]:
            a = -A / 8 + (1j * A.T if scalar in "cz" else 0)
            self.assert_reads(a.astype(">" + name), scalar)
        self.assert_reads((A * 2.0**-20).astype("f2"), "s")

    def test_both_orders_and_all_versions_on_a_grid(self):
        for order, version in [("C", (1, 0)), ("F", (2, 0)), ("C", (3, 0))]:
            self.assert_reads(np.array(A, float, order=order), "d", version, ranks=4)

    def test_a_complex_right_hand_side_makes_the_solve_complex(self):
        self.assert_reads(A.astype(float), "d")
        self.save("b.npy", 1j * A @ KNOWN)
        self.assertEqual(self.report("lu --matrix=a.npy --rhs=b.npy --output=x.npy")["scalar"], "z")
        np.testing.assert_allclose(self.load("x.npy"), 1j * KNOWN)
        self.assert_refused("lu --matrix=a.npy --rhs=b.npy --scalar=d", "holds complex numbers")

    def test_a_type_without_a_byte_order_is_native(self):
        self.save("b.npy", A @ KNOWN)
        for name in (b"'f8' ", b"'d'  ", b"'=f8'"):
            self.write("a.npy", npy_bytes(A.astype(float)).replace(b"'<f8'", name))
            self.report("lu --matrix=a.npy --rhs=b.npy --output=x.npy")
            np.testing.assert_allclose(self.load("x.npy"), KNOWN)

    def test_a_matrix_market_vector(self):
        self.save("a.npy", np.eye(3))
        for text in (
            "array real general\n3\n4\n0\n6\n",
            "coordinate real general\n3 2\n3 6\n1 4\n",
        ):
            self.write("b.mtx", "%%MatrixMarket vector " + text)
            self.report("lu --matrix=a.npy --rhs=b.mtx --output=x.npy", ranks=2)
            self.assertEqual(self.load("x.npy").tolist(), [4, 0, 6])

    def test_broken_files(self):
        whole = npy_bytes(A.astype(float))
        huge = whole.replace(b"(5, 5), }" + 14 * b" ", b"(10000000, 10000000), }")
        for content, complaint in [
            (b"", "ends within"),
            (whole[:40], "ends within"),
            (whole[:-1], "cut short.*200 bytes.*199 bytes"),
            (huge, "needs 727.6 TiB"),
            (b"1 2 3\n4 5 6\n7 8 9\n", "not an .npy file"),
            (b"PK\3\4" + whole, ".npz archive"),
            (whole[:6] + b"\4" + whole[7:], "version 4"),
            (whole[:6] + b"\2\0\xff\xff\xff\xff", "claims a length of 4 GiB"),
            (whole.replace(b"(5, 5)", b"(5,-5)"), "not a list of sizes"),
            (whole.replace(b"shape", b"shade"), "no 'shape'"),
            (npy_bytes(np.array([["a"]])), "the type '<U1'"),
            (npy_bytes(np.zeros((2, 2), [("x", "f8")])), "records"),
            (npy_bytes(A[:3]), r"\(3, 5\) is not square"),
            (npy_bytes(np.array(1.0)), r"\(\) is not square"),
        ]:
            with self.subTest(complaint):
                self.write("a.npy", content)
                self.assert_refused("lu --matrix=a.npy", "a.npy.*" + complaint)
        self.assert_refused("lu --matrix=missing.npy", "missing.npy: No such file", ranks=3)

    def test_a_file_larger_than_memory_is_refused_before_it_is_read(self):
        with open(self.folder / "a.npy", "wb") as file:
            header = {"descr": "|i1", "fortran_order": False, "shape": (2**21, 2**21)}
            np.lib.format.write_array_header_1_0(file, header)
            file.truncate(file.tell() + 2**42)
        self.assert_refused("lu --matrix=a.npy", "needs 32.* TiB .* are available")

    def test_right_hand_sides_must_match(self):
        self.save("b.npy", np.ones((4, 2)))
        self.assert_refused("lu --n=5 --rhs=b.npy", r"\(4, 2\) does not match .* order 5")
        self.assert_refused("lu --n=4 --rhs=b.npy --nrhs=3", r"--nrhs=3: .*\(4, 2\)")


class Writing(ProgramTest):
    def test_an_unwritable_path_is_refused_before_the_work(self):
        (self.folder / "folder.npy").mkdir()
        self.assert_refused("lu --n=10000000 --output=no/x.npy", "cannot write no/x.npy", ranks=2)
        self.assert_refused("lu --n=10000000 --output=folder.npy", "not a plain file")
        self.assert_refused("lu --n=10000000 --timeline=no/t.json", "cannot write no/t.json")

    def test_output_goes_through_a_link_and_leaves_nothing_else(self):
        self.write("real.npy", 1000 * "earlier")
        (self.folder / "x.npy").symlink_to("real.npy")
        self.report("lu --n=5 --output=x.npy", ranks=2)
        np.testing.assert_allclose(self.load("real.npy"), KNOWN)
        self.assertEqual(sorted(os.listdir(self.folder)), ["real.npy", "x.npy"])

    def test_output_keeps_permissions_and_a_link_to_nothing(self):
        link, real = self.folder / "x.npy", self.folder / "real.npy"
        link.symlink_to("real.npy")
        self.report("lu --n=5 --output=x.npy")
        real.chmod(0o600)
        self.report("lu --n=6 --output=x.npy")
        self.assertTrue(link.is_symlink())
        self.assertEqual((len(self.load("real.npy")), real.stat().st_mode & 0o777), (6, 0o600))
        real.unlink()
        real.symlink_to("x.npy")
        self.assert_refused("lu --n=5 --output=x.npy", "cannot write x.npy: .*symbolic links")

    def test_a_write_that_fails_keeps_the_earlier_file(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (2**24, 2**24))

        for name in ("x.npy", "x.mtx"):
            self.write(name, "earlier")
            command = f"lu --n=64 --nrhs=40000 --output={name}"
            result = self.launch(command, preexec_fn=limit_file_size)
            self.assertEqual(result.returncode, 2, result)
            self.assertIn(f"cannot write {name}", result.stderr)
            self.assertEqual((self.folder / name).read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.folder)), ["x.mtx", "x.npy"])

    def test_a_kill_during_output_keeps_the_earlier_file(self):
        def is_writing():
            try:
                return any(each.stat().st_size > 0 for each in self.folder.glob("x.mtx.partial-*"))
            except FileNotFoundError:
                return False

        self.write("x.mtx", "earlier")
        command = [PROGRAM, "lu", "--n=64", "--nrhs=40000", "--output=x.mtx"]
        with subprocess.Popen(command, cwd=self.folder, env={**QUICK_START, **os.environ}) as run:
            while run.poll() is None and not is_writing():
                pass
            run.kill()
        self.assertEqual(run.returncode, -signal.SIGKILL)
        self.assertEqual((self.folder / "x.mtx").read_text(), "earlier")
