"""The quick start finds the GPU to build for. Small scripts play the vendors' tools."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CMAKE = Path(__file__).resolve().parents[2] / "cmake"
NVCC = "sm_80\nsm_89\nsm_90\nsm_100"


def run(command, tools, **variables):
    """`tools` gives the output of each tool, by its name."""
    with tempfile.TemporaryDirectory() as folder:
        for name, output in tools.items():
            (Path(folder) / name).write_text(f"#!/bin/sh\necho '{output}'\n")
            (Path(folder) / name).chmod(0o755)
        variables["PATH"] = f"{folder}:{os.environ['PATH']}"
        return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=20)


def arch(backend, tools, deps="none", **variables):
    return run([CMAKE / "stack/gpu-arch.sh", backend, deps], {"nvcc": NVCC, **tools}, **variables)


class GpuArchitecture(unittest.TestCase):
    def test_the_first_card_is_built_for(self):
        for cards, name in {"8.9": "ADA89", "9.0\n8.0": "HOPPER90", "10.0": "BLACKWELL100"}.items():
            self.assertEqual(arch("cuda", {"nvidia-smi": cards}).stdout, name + "\n")
        self.assertEqual(
            arch("hip", {"rocm_agent_enumerator": "gfx000\ngfx906"}).stdout, "VEGA906\n"
        )

    def test_the_variable_overrides_the_card(self):
        result = arch("cuda", {"nvidia-smi": "8.0"}, LYTIKOS_GPU_ARCH="HOPPER90")
        self.assertEqual(result.stdout, "HOPPER90\n")

    def test_a_machine_without_a_card_keeps_its_earlier_build(self):
        with tempfile.TemporaryDirectory() as deps:
            self.assertEqual(arch("cuda", {"nvidia-smi": ""}, deps).stdout, "AMPERE80\n")
            (Path(deps) / "cuda").mkdir()
            (Path(deps) / "cuda/settings.cmake").write_text("# For HOPPER90\n")
            self.assertEqual(arch("cuda", {"nvidia-smi": ""}, deps).stdout, "HOPPER90\n")
            self.assertEqual(arch("cuda", {"nvidia-smi": "8.9"}, deps).stdout, "ADA89\n")

    def test_what_cannot_be_built_is_refused_with_its_cause(self):
        for name, cause in {
            "HOPPER80": "not an NVIDIA",
            "VOLTA70": "toolkit that has sm_70",
        }.items():
            result = arch("cuda", {}, LYTIKOS_GPU_ARCH=name)
            self.assertEqual(result.returncode, 2)
            self.assertIn(cause, result.stderr)

    def test_a_new_amd_card_stops_the_quick_start_at_once(self):
        tools = {"rocm_agent_enumerator": "gfx000\ngfx942", "apt-get": "", "cmake": ""}
        result = run([CMAKE / "quickstart.sh", "--backend=hip"], tools)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertRegex(result.stderr, "not gfx942[^$]*CMAKE_PREFIX_PATH=")
