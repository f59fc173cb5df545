"""Projects outside the checkout, built on Lytikos in each way that a user can get it."""

import os
import re
import shlex
import shutil
import subprocess
import tarfile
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
        output = self.call(*LAUNCHER, "2", "build/sample")
        self.assertEqual(re.findall(r"log det A = (\S+), ‖x‖ = (\S+)", output), [("0", "1")])


class Installed(PackageTest):
    def test_the_program_the_sample_and_the_examples_run(self):
        found = self.install()
        self.assertIn('"ok"', self.call("moved/bin/lytikos", "lu", "--n=100", "--json"))
        for config in self.folder.glob("moved/**/cmake/Lytikos/*"):
            self.assertNotRegex(config.read_text(), re.escape(str(REPOSITORY)) + "/(?!build/deps)")

        self.configure(self.consumer(), found)
        self.build()
        self.run_sample()

        self.configure("moved/share/doc/lytikos/examples", found)
        self.build()
        listing = self.call(CMAKE.with_name("ctest"), "--test-dir", "build", "--output-on-failure")
        expected = ["boundary_elements", "gaussian_process", "helmholtz"]
        expected += ["tpetra_belos"] * int(os.environ["LYTIKOS_HAS_TRILINOS"])
        self.assertEqual(sorted(re.findall(r"Test +#\d+: (\w+) \.+ +Passed", listing)), expected)

    def test_another_kokkos_is_refused(self):
        found = self.install()
        config = next(self.folder.glob("moved/**/LytikosConfig.cmake"))
        config.write_text(re.sub(r"VERSION \d{5}", "VERSION 20900", config.read_text()))
        output = self.configure(self.consumer(), found, succeeds=False)
        self.assertRegex(" ".join(output.split()), "built on a Kokkos with .*VERSION 20900")

    def test_a_project_without_cxx_learns_of_a_missing_component(self):
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.21)\nproject(other NONE)\n"
            "find_package(Lytikos REQUIRED COMPONENTS program lapack)\n"
        )
        output = self.configure(".", self.install(), succeeds=False)
        self.assertIn("It has no component lapack", output)

    def test_cpack_makes_both_packages(self):
        generators = "TGZ;DEB" if shutil.which("dpkg-shlibdeps") else "TGZ"
        config = BUILD / "CPackConfig.cmake"
        self.call(CMAKE.with_name("cpack"), "--config", config, "-B", ".", "-G", generators)
        with tarfile.open(next(self.folder.glob("lytikos-*.tar.gz"))) as archive:
            listings = ["\n".join(archive.getnames())]
        if "DEB" in generators:
            package = next(self.folder.glob("lytikos_*.deb"))
            listings.append(self.call("dpkg-deb", "--contents", package))
            self.assertIn("libstdc++", self.call("dpkg-deb", "--field", package, "Depends"))
        for listing in listings:
            for name in ("bin/lytikos", "include/lytikos/dense/lu.hpp", "LytikosConfig.cmake"):
                self.assertIn(name, listing)


class Headers(PackageTest):
    def test_each_compiles_alone(self):
        found, project = self.install(), self.consumer()
        (project / "alone").mkdir()
        root = self.folder / "moved/include"
        headers = [header.relative_to(root).as_posix() for header in root.rglob("*.hpp")]
        self.assertIn("lytikos/dense/lu.hpp", headers)
        for header in headers:
            source = project / "alone" / (header.replace("/", "_") + ".cpp")
            source.write_text(f"#include <{header}>\n")
        self.configure(project, found)
        self.build("--target", "headers")


class Fetched(PackageTest):
    def test_a_shared_library_from_a_git_url_runs_and_installs(self):
        source = self.folder / "source"
        shutil.copytree(REPOSITORY, source, ignore=shutil.ignore_patterns("build*", ".*"))
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@invalid"]
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", "--all")
        self.call(*git, "commit", "--message=all")

        project = self.consumer()
        shared = ["-DBUILD_SHARED_LIBS=ON", "-DCMAKE_UNITY_BUILD=ON"]
        self.configure(project, f"-DURL={source.as_uri()}", *shared)
        self.build()
        self.run_sample()

        found = self.install(self.folder / "build")
        self.assertTrue(list(self.folder.glob("moved/**/liblytikos.so")))
        self.configure(project, found)
        self.build()
        self.run_sample()
