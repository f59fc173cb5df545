"""Programs in C, Fortran and Python, on what is installed."""

import os
import re
import shutil
import sys
from pathlib import Path

from project import BUILD, LAUNCHER, REPOSITORY, PackageTest


class Consumer(PackageTest):
    def make(self, folder, *variables):
        path = next(self.folder.glob("moved/**/pkgconfig"))
        self.call("env", f"PKG_CONFIG_PATH={path}", "make", "-B", "-C", folder, *variables)

    def check_example(self, language, *variables):
        found = self.install()
        example = f"moved/share/doc/lytikos/examples/{language}"
        self.make(example, *variables)
        self.assertEqual(self.call(*LAUNCHER, "4", f"{example}/solve").count("errors:"), 4)
        self.configure(example, found)
        self.build()
        self.assertIn("errors:", self.call(*LAUNCHER, "1", "build/solve"))


class C(Consumer):
    def test_the_example_builds_by_make_and_by_cmake(self):
        self.check_example("c", "CFLAGS=-std=c99 -Wall -Wpedantic -Werror")


class Fortran(Consumer):
    def test_the_example_builds_by_make_and_by_cmake(self):
        self.check_example("fortran", "FFLAGS=-O2 -std=f2008")

    def test_each_call_works_with_the_older_module_of_mpi(self):
        self.install()
        shutil.copy(REPOSITORY / "examples/fortran/Makefile", self.folder)
        shutil.copy(Path(__file__).with_name("calls.f90"), self.folder / "solve.f90")
        self.make(".", "FFLAGS=-O2 -fcheck=bounds")
        self.assertEqual(self.call(*LAUNCHER, "2", "./solve").count("passed"), 2)
        output = self.call(*LAUNCHER, "2", "./solve", "unchecked", succeeds=False)
        self.assertIn("lytikos: the matrix is not positive definite", output)


class Pip(PackageTest):
    def setUp(self):
        super().setUp()
        self.url = "git+" + self.repository().as_uri()
        # In a folder as deep as this build's, ccache has most objects already.
        self.settings = [
            f"--config-settings=build-dir=build/{BUILD.name}",
        ]
        # pip makes a Kokkos like the quick start's default by itself.
        self.is_default = (BUILD.parent / "deps/openmp").exists() and BUILD.name == "openmp"
        if not self.is_default:
            self.settings += [
                f"--config-settings=cmake.args=-C{os.environ['LYTIKOS_SETTINGS']}",
                f"--config-settings=cmake.define.LYTIKOS_BACKEND={os.environ['LYTIKOS_BACKEND']}",
            ]

    def environment(self, name):
        self.call(sys.executable, "-m", "venv", name)
        return self.folder / name / "bin/python"

    def assert_solves(self, python):
        readme = (REPOSITORY / "README.md").read_text()
        output = self.call(python, "-c", re.search(r"```python\n(.*?)```", readme, re.S)[1])
        self.assertEqual([round(float(word), 8) for word in output.split()], [0, 1])
        if self.is_default:
            backend = self.call(python, "-c", "import lytikos; print(lytikos.backend)")
            self.assertEqual(backend, "OpenMP\n")
        names = {path.name for path in python.parents[1].glob("lib/*/site-packages/lytikos/*")}
        self.assertLess({"py.typed", "_core.pyi"}, names)

    def test_from_a_git_url_and_from_a_wheel(self):
        first, second = self.environment("first"), self.environment("second")
        self.call(first, "-m", "pip", "install", "--no-cache-dir", self.url, *self.settings)
        self.assert_solves(first)
        self.call(first, "-m", "pip", "wheel", "--no-deps", "./source", *self.settings)
        for folder in ("first", "source"):
            shutil.rmtree(self.folder / folder)
        self.call(second, "-m", "pip", "install", next(self.folder.glob("lytikos-*.whl")))
        self.assert_solves(second)

    def test_what_is_missing_is_named(self):
        python = self.environment("bare")
        for missing, package in (
            ("MPI", "libopenmpi-dev"),
            ("KokkosKernels", "kokkos-kernels-dev"),
        ):
            hidden = f"--config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_{missing}=ON"
            serial = "--config-settings=cmake.define.LYTIKOS_BACKEND=SERIAL"
            self.assertIn(
                package,
                self.call(python, "-m", "pip", "install", self.url, hidden, serial, succeeds=False),
            )
