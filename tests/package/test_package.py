"""Projects outside the checkout, built on Lytikos in each way that a user can get it."""

import os
import re
import shutil
import sys
import tarfile

import numpy as np
import regression
from project import BUILD, CMAKE, LAUNCHER, REPOSITORY, PackageTest


class Installed(PackageTest):
    def test_the_program_the_sample_and_the_examples_run(self):
        found = self.install()
        self.assertIn('"ok"', self.call("moved/bin/lytikos", "lu", "--n=100", "--json"))
        for config in self.folder.glob("moved/**/cmake/Lytikos/*"):
            self.assertNotRegex(
                config.read_text(), re.escape(str(REPOSITORY)) + r"/(?!build/(\w+/)?deps)"
            )

        self.configure(self.consumer(), found)
        self.build()
        self.run_sample()

        self.configure("moved/share/doc/lytikos/examples", found)
        self.build()
        listing = self.call(CMAKE.with_name("ctest"), "--test-dir", "build", "--output-on-failure")
        expected = [
            "boundary_elements",
            "from_files",
            "gaussian_process",
            "helmholtz",
            "inversion",
            "regression",
        ]
        expected += ["by_name", "tpetra_belos"] * int(os.environ["LYTIKOS_HAS_BELOS"]) + ["waves"]
        expected += ["trilinos_packages"] * int(os.environ["LYTIKOS_HAS_MUELU"])
        self.assertEqual(
            sorted(re.findall(r"Test +#\d+: (\w+) \.+ +Passed", listing)), sorted(expected)
        )
        self.assert_regression_is_numpys(self.call(self.folder / "build/regression"))

    def assert_regression_is_numpys(self, output):
        fits = [
            [float(word) for word in re.findall(r" (-?\d\S*)", line)]
            for line in re.findall("logarithms.*", output)
        ]
        self.assertEqual(len(fits), 4)
        for fit in fits:
            np.testing.assert_allclose(fit[3], regression.likelihood(fit[:3]), rtol=1e-10)
            np.testing.assert_allclose(fit[4:], regression.gradient(fit[:3]), rtol=1e-6, atol=1e-5)
        self.assertGreater(fits[-1][3], fits[0][3] + 100)
        predicted = np.array(re.findall(r"predicted (\S+) \+- (\S+)", output), float)
        np.testing.assert_allclose(predicted.T, regression.predictions(fits[-1][:3]), atol=1e-9)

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

    def project_that_asks(self, question):
        (self.folder / "CMakeLists.txt").write_text(
            f"cmake_minimum_required(VERSION 3.21)\nproject(other CXX)\n{question}\n"
        )
        return "."

    def test_without_kokkos_kernels_it_is_quietly_not_found(self):
        question = 'find_package(Lytikos QUIET)\nmessage("found: ${Lytikos_FOUND}")'
        hidden = "-DCMAKE_DISABLE_FIND_PACKAGE_KokkosKernels=ON"
        self.assertIn(
            "found: 0", self.configure(self.project_that_asks(question), self.install(), hidden)
        )

    def test_the_kokkos_of_trilinos_14_0_is_found(self):
        question = """add_library(KokkosCore::all_libs INTERFACE IMPORTED)
            add_library(KokkosKernels::all_libs INTERFACE IMPORTED)
            find_package(Lytikos REQUIRED)
            get_target_property(links Lytikos::kokkos INTERFACE_LINK_LIBRARIES)
            message("links: ${links}")"""
        output = self.configure(self.project_that_asks(question), self.install())
        self.assertIn("links: KokkosCore::all_libs", output)

    def test_std_complex_is_refused_by_name(self):
        found, project = self.install(), self.consumer()
        (project / "sample.cpp").write_text(
            "#include <lytikos/dense/matrix.hpp>\n"
            "int main() { return sizeof(lytikos::DenseMatrix<std::complex<double>>); }\n"
        )
        self.configure(project, found)
        self.assertIn(
            "Kokkos::complex of those", self.call(CMAKE, "--build", "build", succeeds=False)
        )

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


class UnderScalapack(PackageTest):
    def setUp(self):
        super().setUp()
        self.call(CMAKE, "--install", BUILD, "--prefix", "lytikos")
        self.adapter = self.folder / "lytikos/lib/liblytikos_scalapack.so"
        shutil.copy(REPOSITORY / "examples/scalapack.f90", self.folder)

    def assert_served(self, *command):
        output = self.call("env", "LYTIKOS_SCALAPACK_REPORT=1", *command)
        self.assertEqual(output.count("lytikos: served 1, forwarded 0"), 2, output)

    def test_the_manuals_lines_link_and_preload(self):
        page = (REPOSITORY / "docs/first-embedding.md").read_text()
        lines = re.findall(r"```bash\n(mpif90.*?)```", page, re.S)
        self.assertEqual(len(lines), 2)
        for commands in lines:
            self.assert_served(f"HOME={self.folder}", "sh", "-ec", commands)

    def test_a_scalapack_that_python_opens_is_preloaded_after_it(self):
        self.call(
            "mpif90",
            "-shared",
            "-fPIC",
            "scalapack.f90",
            "-o",
            "libsolve.so",
            "-lscalapack-openmpi",
        )
        script = "import ctypes; ctypes.CDLL('./libsolve.so').main(0, None)"
        preload = f"LD_PRELOAD={self.adapter}:libscalapack-openmpi.so"
        self.assert_served(*LAUNCHER, "2", "env", preload, sys.executable, "-c", script)

    def test_a_program_of_another_mpi_is_told(self):
        (self.folder / "mpich.c").write_text("int PMPI_Init(void) { return 0; }\n")
        (self.folder / "main.c").write_text(
            "int PMPI_Init(void); int main() { return PMPI_Init(); }\n"
        )
        self.call("cc", "-shared", "-fPIC", "mpich.c", "-o", "libmpich.so")
        self.call("cc", "main.c", "./libmpich.so")
        output = self.call("env", f"LD_PRELOAD={self.adapter}", "./a.out", succeeds=False)
        self.assertRegex(output, r"both Open MPI \(.*libmpi.so.*\) and an MPICH \(.*libmpich.so\)")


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
        source, project = self.repository(), self.consumer()
        shared = ["-DBUILD_SHARED_LIBS=ON", "-DCMAKE_UNITY_BUILD=ON"]
        self.configure(project, f"-DURL={source.as_uri()}", *shared)
        self.build()
        self.run_sample()

        found = self.install(self.folder / "build")
        self.assertTrue(list(self.folder.glob("moved/**/liblytikos.so")))
        self.configure(project, found)
        self.build()
        self.run_sample()
