"""The hosts are real to MPI, and every solver gives right values across them."""

import subprocess

import numpy as np
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from hosts import HOSTS, HostsTest
from program import relative_error

FILES = "--rhs=b.npy --output=x.npy"


class Network(HostsTest):
    def test_no_route_leads_out(self):
        for where in [[], *(["-netns", host] for host in HOSTS)]:
            routes = subprocess.check_output(["ip", *where, "route"], text=True).splitlines()
            self.assertEqual([route.split()[0] for route in routes], ["192.0.2.0/24"])

    def test_the_ranks_are_on_four_hosts(self):
        for ranks in (4, 8):
            found = [rank["host"] for rank in self.report("info", ranks)["ranks"]]
            self.assertEqual(found, ranks // 4 * HOSTS)

    def test_check_passes(self):
        report = self.report("check", ranks=4)
        self.assertEqual({check["status"] for check in report["checks"]}, {"ok"})
        self.assertEqual([rank["host"] for rank in report["ranks"]], HOSTS)

    def test_a_long_sum_is_left_to_mpi_only_between_hosts(self):
        for ranks in (4, 8):
            report = self.report(f"allreduce --bytes={16 << 20}", ranks)
            self.assertEqual((report["algorithm"], report["residual"]), ("mpi", 0))
        one_host = {"OMPI_MCA_rmaps_base_mapping_policy": "slot"}
        report = self.report(f"allreduce --bytes={16 << 20}", 2, variables=one_host)
        self.assertEqual((report["algorithm"], report["residual"]), ("schedule", 0))

    def test_a_schedule_sums_rightly_between_hosts(self):
        report = self.report("allreduce --bytes=1000000 --algorithm=schedule", ranks=8)
        self.assertEqual((report["algorithm"], report["residual"]), ("schedule", 0))


class Matrices(HostsTest):
    def test_lu_and_cholesky_agree_with_numpy(self):
        real, imaginary, b = np.random.default_rng(1).standard_normal((3, 150, 150))
        general = real + 1j * imaginary
        self.save("b.npy", b[:, :3])
        for solver, a in (("lu", general), ("cholesky", real @ real.T + np.eye(150))):
            self.save("a.npy", a)
            for ranks in (4, 8):
                with self.subTest(solver, ranks=ranks):
                    report = self.report(f"{solver} --matrix=a.npy {FILES} --block=16", ranks)
                    expected = np.linalg.solve(a, b[:, :3])
                    self.assertLess(relative_error(self.load("x.npy"), expected), 1e-10)
                    self.assertAlmostEqual(report["log_determinant"], np.linalg.slogdet(a)[1], 8)

    def test_sparse_agrees_with_scipy(self):
        a = scipy.sparse.random(300, 300, density=0.02, random_state=1)
        a = (a + scipy.sparse.diags(np.geomspace(5, 500, 300))).tocsc()
        b = np.random.default_rng(2).standard_normal(300)
        scipy.io.mmwrite(self.folder / "a.mtx", a)
        self.save("b.npy", b)
        expected = scipy.sparse.linalg.spsolve(a, b)
        for options, ranks in (("", 4), ("--method=bicgstab", 8)):
            with self.subTest(options, ranks=ranks):
                self.report(f"sparse --matrix=a.mtx {FILES} --tolerance=1e-11 {options}", ranks)
                self.assertLess(relative_error(self.load("x.npy"), expected), 1e-9)


class Waves(HostsTest):
    def assert_agrees_with_one_rank(self, shape, method, layouts):
        command = f"helmholtz {self.survey(shape, 3)} --method={method} --layer=6 --quality=20"
        command += " --tolerance=1e-10"
        self.report(f"{command} --output=one.npy --receiver-output=one.csv")
        fields, data = self.load("one.npy"), self.table("one.csv")
        for ranks, groups in layouts:
            with self.subTest(shape=shape, ranks=ranks, groups=groups):
                files = "--output=u.npy --receiver-output=d.csv"
                report = self.report(f"{command} --groups={groups} {files}", ranks)
                self.assertEqual((report["method"], report["groups"]), (method, groups))
                self.assertLess(relative_error(self.load("u.npy"), fields), 1e-7)
                np.testing.assert_allclose(self.table("d.csv"), data, 0, 1e-7 * abs(fields).max())

    def test_iteration_agrees_with_one_rank(self):
        self.assert_agrees_with_one_rank((41, 30), "bicgstab", [(4, 1), (4, 2)])

    def test_the_direct_method_agrees_with_one_rank(self):
        self.assert_agrees_with_one_rank((41, 30), "direct", [(4, 1), (8, 2)])
        self.assert_agrees_with_one_rank((13, 9, 11), "direct", [(4, 1)])

    def test_an_inversion_agrees_with_one_rank(self):
        survey = f"{self.survey((26, 21), 4)} --method=direct --tolerance=1e-10"
        x, z = np.indices((26, 21))
        self.save("c.npy", 1600 + 100 * np.exp(-((x - 13) ** 2 + (z - 10) ** 2) / 25))
        self.report(f"helmholtz {survey} --receiver-output=d.csv")
        self.save("c.npy", np.full(x.shape, 1600.0))
        command = f"invert {survey} --observed=d.csv"
        start = self.report(f"{command} --iterations=0")
        one = self.report(f"{command} --iterations=3 --output=one.npy")
        self.assertLess(one["misfit"], start["misfit"] / 2)
        for groups in (1, 2):
            with self.subTest(groups=groups):
                options = f"--iterations=3 --groups={groups} --output=m{groups}.npy"
                report = self.report(f"{command} {options}", ranks=4)
                self.assertAlmostEqual(report["misfit"] / one["misfit"], 1, 5)
                change = self.load(f"m{groups}.npy") - 1600
                self.assertLess(relative_error(change, self.load("one.npy") - 1600), 1e-6)
