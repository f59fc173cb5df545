"""Builds projects outside the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CMAKE = Path(os.environ["LYTIKOS_CMAKE"])
BUILD = Path(os.environ["LYTIKOS_BUILD"])
LAUNCHER = shlex.split(os.environ["LYTIKOS_LAUNCHER"])


class PackageTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command, succeeds=True):
        run = subprocess.run(
            command, cwd=self.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.assertEqual(run.returncode == 0, succeeds, f"{command}\n{run.stdout}")
        return run.stdout

    def install(self, build=BUILD):
        """Installs, and moves the tree. Returns the option that finds it."""
        self.call(CMAKE, "--install", build, "--prefix", "first")
        (self.folder / "first").rename(self.folder / "moved")
        return f"-DLytikos_ROOT={self.folder / 'moved'}"

    def configure(self, project, *options, succeeds=True):
        shutil.rmtree(self.folder / "build", ignore_errors=True)
        settings = ["-C", os.environ["LYTIKOS_SETTINGS"], *options]
        return self.call(CMAKE, "-S", project, "-B", "build", *settings, succeeds=succeeds)

    def build(self, *options):
        self.call(CMAKE, "--build", "build", "--parallel", str(os.cpu_count()), *options)

    def consumer(self):
        """The project whose program is the README's sample."""
        project = shutil.copytree(Path(__file__).parent / "consumer", self.folder / "consumer")
        readme = (REPOSITORY / "README.md").read_text()
        (project / "sample.cpp").write_text(re.search(r"```cpp\n(.*?)```", readme, re.S)[1])
        return project

    def run_sample(self):
        """Its matrix has min(i, j) + 1 in row i and column j, and so the determinant 1."""
        unbound = ["env", "-u", "OMP_NUM_THREADS", "OMPI_MCA_hwloc_base_binding_policy=none"]
        show_teams = ["OMP_DISPLAY_AFFINITY=true", "OMP_AFFINITY_FORMAT=a team of %N"]
        output = self.call(*unbound, *show_teams, *LAUNCHER, "2", "build/sample")
        for threads in re.findall(r"a team of (\d+)", output):
            self.assertLessEqual(int(threads), max(1, len(os.sched_getaffinity(0)) // 2))
        self.assertEqual(re.findall(r"log det A = (\S+), ‖x‖ = (\S+)", output), [("0", "1")])

    def repository(self):
        """A copy of the sources as they are now, for which git gives a URL."""
        source = self.folder / "source"
        shutil.copytree(REPOSITORY, source, ignore=shutil.ignore_patterns("build", "build-*", ".*"))
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", "--all")
        self.call(*git, "commit", "--message=all")
        return source
