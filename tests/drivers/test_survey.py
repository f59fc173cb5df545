"""A survey that is cut off keeps what it finished, and goes on from there."""

import contextlib
import os
import shlex
import signal
import subprocess
import time

import h5py
import numpy as np
from program import IS_EMULATED, LAUNCHER, PROGRAM, QUICK_START, ProgramTest

SHOTS = 12
SURVEY = "helmholtz --velocity=c.npy --spacing=10 --frequency=9,7 --layer=8 --sources=s.csv"
SURVEY += " --tolerance=1e-10 --receivers=r.csv"
FIELD_BYTES = 120 * 100 * 16


class Survey(ProgramTest):
    def setUp(self):
        super().setUp()
        # Loss keeps the solves short, also where each kernel costs a launch.
        self.save("c.npy", np.random.default_rng(1).uniform(1500, 1700, (120, 100)) * (1 - 0.1j))
        self.write("s.csv", "".join(f"{100 + 90 * k},50\n" for k in range(SHOTS // 2)))
        self.write("r.csv", "300,200\n700,20\n")
        self.inputs = {"c.npy", "s.csv", "r.csv"}

    def fields(self, name):
        if name.endswith(".npy"):
            return self.load(name)
        with h5py.File(self.folder / name, "r") as file:
            groups = [file[f"solve_{k}"] for k in range(len(file))]
            return np.array([(g["real"][:, 0] + 1j * g["imag"][:, 0]).T for g in groups])

    def table(self, name):
        return np.loadtxt(self.folder / name, delimiter=",", skiprows=1)

    def whole_run(self):
        self.report(f"{SURVEY} --output=all.npy --receiver-output=all.csv")
        self.inputs |= {"all.npy", "all.csv"}
        return self.load("all.npy"), self.table("all.csv")

    def start(self, command, ranks, shell="true"):
        """Each rank first runs `shell`."""
        launcher = [*LAUNCHER, str(ranks)] if ranks > 1 else []
        return subprocess.Popen(
            [*launcher, "sh", "-c", f'{shell}; exec "$0" "$@"', PROGRAM, *shlex.split(command)],
            cwd=self.folder,
            # MPI's shared memory is a file too.
            env={
                **QUICK_START,
                **os.environ,
                "OMPI_MCA_btl": "self,tcp",
                "UCX_TLS": "self,sysv",
                "MPIR_CVAR_NOLOCAL": "1",
            },
            text=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )

    def fill_the_disk(self, command, ranks, fields=3.5):
        with self.start(command, ranks, f"ulimit -f {int(fields * FIELD_BYTES / 512)}") as run:
            errors = run.communicate(timeout=100)[1]
        self.assertEqual(run.returncode, 2, errors)
        (message,) = [line for line in errors.splitlines() if line.startswith("lytikos")]
        return message

    def assert_resumes(self, command, name, expected, ranks):
        fields, data = expected
        kept = self.fields(name.replace("u.", "u.partial."))
        self.assertTrue(0 < len(kept) < SHOTS, len(kept))
        np.testing.assert_allclose(kept, fields[: len(kept)], atol=1e-8)
        self.assertEqual((self.folder / name).read_text(errors="replace"), "earlier")
        report = self.report(f"{command} --resume", ranks)
        self.assertIn(report["resumed"], (len(kept) - 1, len(kept)))
        self.assertEqual([solve["frequency"] for solve in report["solves"]], 6 * [9] + 6 * [7])
        np.testing.assert_allclose(self.fields(name), fields, atol=1e-8)
        np.testing.assert_allclose(self.table("d.csv"), data, atol=1e-8)
        self.assertEqual(len(self.table("h.csv")), report["iterations"] + SHOTS)
        made = set(os.listdir(self.folder)) - self.inputs
        self.assertLessEqual(made, {"u.npy", "u.h5", "u.xdmf", "u.png", "d.csv", "h.csv"})

    def test_a_full_disk_stops_the_run_at_that_solve(self):
        expected = self.whole_run()
        for name, ranks in (("u.npy", 1), ("u.npy", 3), ("u.h5", 1), ("u.h5", 4)):
            with self.subTest(name, ranks=ranks):
                self.write(name, "earlier")
                command = f"{SURVEY} --output={name} --receiver-output=d.csv --history=h.csv"
                message = self.fill_the_disk(command, ranks)
                self.assertRegex(message, f"cannot write {name}: .*3 of 12 solves are kept")
                self.assertEqual(len(self.table("d.partial.csv")), 3 * 2)
                self.assert_resumes(command, name, expected, ranks=2)

    def test_a_signal_loses_only_the_solve_that_it_cuts(self):
        expected = self.whole_run()
        for name, ranks, cut in (("u.npy", 2, signal.SIGTERM), ("u.h5", 1, signal.SIGKILL)):
            self.write(name, "earlier")
            command = f"{SURVEY} --output={name} --receiver-output=d.csv --history=h.csv"
            command += " --plot=u.png"
            with self.start(command, ranks, "echo $$ >>pids") as run:
                while run.poll() is None and self.journal(name).count("\nsolve") < 2:
                    time.sleep(0.001)
                for pid in (self.folder / "pids").read_text().split():  # as a batch system does
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(int(pid), cut)
                run.communicate()
            (self.folder / "pids").unlink()
            self.assert_resumes(command, name, expected, ranks=3)
            self.assertEqual((self.folder / "u.png").read_bytes()[1:4], b"PNG")

    def journal(self, name):
        with contextlib.suppress(FileNotFoundError):
            return (self.folder / f"{name}.journal").read_text()
        return ""

    def test_results_of_other_settings_are_not_mixed_in(self):
        command = f"{SURVEY} --output=u.npy --receiver-output=d.csv"
        self.fill_the_disk(command, 1)
        journal = self.journal("u.npy")
        other = self.load("c.npy")
        other[60, 50] += 1e-9
        self.save("other.npy", other)
        for change, name in [
            ("--velocity=other.npy", "model"),
            ("--spacing=11", "spacing"),
            ("--sources=r.csv", "sources"),
            ("--frequency=7,9", "frequencies"),
            ("--damping=0.5", "damping"),
            ("--receivers=s.csv", "receivers"),
            ("--layer=9", "layer"),
            ("--free-surface=zmin", "free surfaces"),
            ("--tolerance=1e-9", "tolerance"),
            ("--scalar=c", "scalar"),
            ("--history=h.csv", "output files"),
        ]:
            self.assert_refused(f"{command} --resume {change}", f"differs in its {name}", ranks=2)
        self.assert_refused(f"{SURVEY} --receiver-output=d.csv --resume", "other output files")
        data = (self.folder / "d.partial.csv").read_text()
        self.write("d.partial.csv", data.replace("300", "301"))
        self.assert_refused(f"{command} --resume", "d.partial.csv has changed")
        self.assertEqual(self.journal("u.npy"), journal)
        self.assertNotIn("resumed", self.report(f"{command} --overwrite"))
        self.assertIn("nothing to resume", self.launch(f"{command} --resume").stderr)

    def test_memory_does_not_grow_with_the_solves(self):
        self.write("r.csv", "".join(f"{k / 5},20\n" for k in range(5000)))
        peaks = []
        keep_no_freed_memory = {"ASAN_OPTIONS": "detect_leaks=0:quarantine_size_mb=0"}
        # The emulator's own memory varies by some MB, which takes more solves to outweigh.
        for shots in (2, 110 if IS_EMULATED else 30):
            self.write("s.csv", "".join(f"{100 + 9 * k},50\n" for k in range(shots)))
            command = f"{SURVEY} --tolerance=1e-2 --output=u.h5 --receiver-output=d.csv"
            command += " --method=direct --block=2"
            peaks.append(self.report(command, variables=keep_no_freed_memory)["peak_host_bytes"])
        self.assertLess(peaks[1] - peaks[0], (self.folder / "d.csv").stat().st_size / 4)

    def test_one_file_cannot_have_two_roles(self):
        self.write("v.xdmf", "10,10\n")
        for options in (
            "--output=v.h5 --sources=v.xdmf",
            "--output=u.h5 --history=./u.xdmf",
            "--output=u.npy --history=u.partial.npy",
            "--machine=v.xdmf --history=v.xdmf",
        ):
            self.assert_refused(f"{SURVEY} --receiver-output=d.csv {options}", "same file")

    def test_odd_paths_are_written(self):
        for folder in ("run_12:30", "/".join(5 * [60 * "d"])):
            (self.folder / folder).mkdir(parents=True)
            for command, name in [
                ("helmholtz --n=9", "u.h5"),
                ("helmholtz --n=9", "u.npy"),
                ("lu --n=9", "x.npy"),
            ]:
                self.report(
                    f"{command} --output={folder}/{name}", 2, variables={"OMPI_MCA_io": "romio321"}
                )
                self.assertTrue((self.folder / folder / name).exists())

    def test_each_frequency_has_its_own_defaults(self):
        command = "helmholtz --velocity=c.npy --spacing=10 --layer=12 --stencil=7"
        command += " --absorber=sponge --method=cocg --frequency="
        (alone,) = self.report(command + "15")["solves"]
        low, high = self.report(command + "15,38")["solves"]
        self.assertEqual((low["preconditioner"], high["preconditioner"]), ("multigrid", "none"))
        self.assertEqual(low["iterations"], alone["iterations"])
