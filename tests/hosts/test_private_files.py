"""Hosts that see different files are refused, by a message that names the host and the cause."""

import numpy as np
from hosts import HOSTS, HostsTest


class StaleCopies(HostsTest):
    def assert_stale_copy_is_refused(self, command, name):
        """The copy on one host has the same size, and differs in one number."""
        stale = self.load(name)
        stale.flat[stale.size // 2] *= 1.01
        self.save("stale.npy", stale)
        with self.subTest(command), self.seen_instead(["host3"], "stale.npy", name):
            self.assert_refused(command, f"{name} must be the same.* rank 2 on host3 differs", 4)

    def test_a_stale_matrix_or_right_hand_side(self):
        self.save("a.npy", np.eye(60) + 1)
        self.save("b.npy", np.ones(60))
        self.assert_stale_copy_is_refused("lu --matrix=a.npy --block=8", "a.npy")
        self.assert_stale_copy_is_refused("cholesky --matrix=a.npy --rhs=b.npy", "b.npy")
        self.assert_stale_copy_is_refused("sparse --matrix=a.npy", "a.npy")

    def test_a_stale_model(self):
        survey = self.survey((26, 21), 4)
        self.report(f"helmholtz {survey} --receiver-output=d.csv")
        for command in (
            f"helmholtz {survey} --groups=1 --receiver-output=e.csv",
            f"helmholtz {survey} --groups=4 --receiver-output=e.csv",
            f"invert {survey} --groups=4 --observed=d.csv --output=m.npy",
        ):
            self.assert_stale_copy_is_refused(command, "c.npy")

    def test_a_stale_raw_model(self):
        command = f"helmholtz {self.survey((26, 21), 4)} --velocity=c.bin --shape=26x21"
        for name, factor in (("c.bin", 1), ("stale.bin", 1.01)):
            self.write(name, (factor * self.load("c.npy")).astype(np.float32).tobytes())
        with self.seen_instead(["host3"], "stale.bin", "c.bin"):
            self.assert_refused(command, "c.bin must be the same.* on host3 differs", ranks=4)

    def test_a_true_copy_is_accepted(self):
        for name in ("a.npy", "copy.npy"):
            self.save(name, np.eye(60) + 1)
        with self.seen_instead(["host3"], "copy.npy", "a.npy"):
            report = self.report("lu --matrix=a.npy --block=8", ranks=4)
        self.assertAlmostEqual(report["log_determinant"], np.log(61), 10)


class PrivateFolders(HostsTest):
    def setUp(self):
        super().setUp()
        for name in ("scratch/results", "empty"):
            (self.folder / name).mkdir(parents=True)

    def assert_not_shared(self, command, hosts, refusal):
        """`hosts` have a scratch folder of their own, and the message must name the first."""
        pattern = f"{refusal}: rank . on {hosts[0]} does not see .* all hosts share"
        with self.subTest(command, hosts=hosts), self.seen_instead(hosts, "empty", "scratch"):
            self.assert_refused(command, pattern, ranks=4)

    def test_an_input_that_some_hosts_lack(self):
        self.save("scratch/a.npy", np.ones((20, 20)) + np.eye(20))
        waves = "helmholtz --velocity=scratch/a.npy --spacing=0.1 --frequency=1"
        for command in ("lu --matrix=scratch/a.npy", waves):
            for hosts in (["host3"], ["host1"]):
                self.assert_not_shared(command, hosts, "cannot read scratch/a.npy")

    def test_an_output_in_a_private_folder(self):
        for command, name, hosts in [
            ("lu --n=40", "scratch/x.npy", HOSTS[1:]),
            ("lu --n=40", "scratch/results/x.npy", ["host3"]),
            ("helmholtz --n=9", "scratch/u.npy", ["host4"]),
        ]:
            self.assert_not_shared(f"{command} --output={name}", hosts, f"cannot write {name}")
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [])

    def test_an_output_folder_that_the_first_host_lacks(self):
        with self.seen_instead(["host1"], "empty", "scratch"):
            command = "lu --n=40 --output=scratch/results/x.npy"
            self.assert_refused(command, "cannot write scratch/results/x.npy: .*on host1", ranks=4)

    def test_a_text_file_that_the_first_host_lacks(self):
        self.write("scratch/a.mtx", "%%MatrixMarket matrix array real general\n1 1\n2.0\n")
        with self.seen_instead(["host1"], "empty", "scratch"):
            command = "sparse --matrix=scratch/a.mtx"
            self.assert_refused(command, "cannot read scratch/a.mtx: .*on host1", ranks=4)
