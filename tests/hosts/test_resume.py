"""A survey that is killed on several hosts goes on from what it finished."""

import contextlib
import os
import shlex
import signal
import subprocess
import time

import h5py
import numpy as np
from hosts import HOSTS, HostsTest
from program import LAUNCHER, PROGRAM, QUICK_START, SECONDS_ALLOWED, relative_error

SOLVES = 24


class Resume(HostsTest):
    def setUp(self):
        super().setUp()
        self.command = f"helmholtz {self.survey((41, 30), SOLVES // 2)} --layer=6 --quality=10"
        self.command += " --method=bicgstab --tolerance=1e-10"
        self.report(f"{self.command} --output=all.npy --receiver-output=all.csv")

    def solves_in(self, journal):
        with contextlib.suppress(FileNotFoundError):
            return (self.folder / journal).read_text().count("\nsolve")
        return 0

    def kill_midway(self, command, journal, hosts):
        """Runs a rank on each host, and kills those on `hosts` once two solves are kept."""
        note_pid = ["sh", "-c", 'echo $$ >"$(hostname).pid"; exec "$0" "$@"']
        deadline = time.monotonic() + SECONDS_ALLOWED
        with subprocess.Popen(
            [*LAUNCHER, "4", *note_pid, PROGRAM, *shlex.split(command)],
            cwd=self.folder,
            env={**QUICK_START, **os.environ},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as run:
            try:
                while self.solves_in(journal) < 2:
                    self.assertIsNone(run.poll(), "the survey ended before it could be killed")
                    self.assertLess(time.monotonic(), deadline, "the survey hangs")
                    time.sleep(0.001)
                for host in hosts:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(int((self.folder / f"{host}.pid").read_text()), signal.SIGKILL)
                self.assertNotEqual(run.wait(SECONDS_ALLOWED), 0)
            finally:
                run.terminate()

    def fields(self, name):
        if name.endswith(".npy"):
            return self.load(name)
        with h5py.File(self.folder / name, "r") as file:
            groups = [file[f"solve_{k}"] for k in range(len(file))]
            return np.array([(g["real"][:, 0] + 1j * g["imag"][:, 0]).T for g in groups])

    def assert_resumes(self, name, killed, groups):
        command = f"{self.command} --groups={groups} --output={name} --receiver-output=d.csv"
        self.kill_midway(command, f"{name}.journal", killed)
        self.assertFalse((self.folder / name).exists())
        report = self.report(command, ranks=4)
        self.assertIn(report["resumed"], range(2, SOLVES))
        fields, data = self.load("all.npy"), self.table("all.csv")
        self.assertLess(relative_error(self.fields(name), fields), 1e-7)
        np.testing.assert_allclose(self.table("d.csv"), data, 0, 1e-7 * abs(fields).max())
        self.assertEqual([*self.folder.glob("*partial*"), *self.folder.glob("*.journal")], [])

    def test_after_all_ranks_are_killed(self):
        self.assert_resumes("u.npy", HOSTS, groups=1)

    def test_after_one_host_is_lost(self):
        self.assert_resumes("u.h5", ["host3"], groups=2)
