"""VTK's two XDMF readers, which ParaView and VisIt use, on the fields that the program writes."""

import json
import os
import subprocess

import numpy as np
from program import ProgramTest

READ = """
import importlib, json, sys
from vtkmodules.util.numpy_support import vtk_to_numpy
reader = getattr(importlib.import_module("vtkmodules." + sys.argv[1]), sys.argv[2])()
reader.SetFileName(sys.argv[3])
reader.UpdateTimeStep(1)
grid = reader.GetOutputDataObject(0)
while grid.IsA("vtkMultiBlockDataSet"):
    grid = grid.GetBlock(0)
real = vtk_to_numpy(grid.GetPointData().GetArray("real"))
print(json.dumps([grid.GetDimensions(), grid.GetSpacing(), real.tolist()]))
"""
RUN = "helmholtz --velocity=c.npy --spacing=10,8,9 --frequency=12,7 --layer=4"


class Xdmf(ProgramTest):
    def test_both_readers_show_the_second_solve(self):
        python = os.environ.get("LYTIKOS_VTK_PYTHON")
        if not python:
            self.skipTest("LYTIKOS_VTK_PYTHON names no Python that has VTK with both readers")
        self.save("c.npy", np.random.default_rng(1).uniform(1500, 2000, (5, 6, 7)))
        self.report(f"{RUN} --output=u.npy")
        for name in ("u", "é ]]> 1"):
            self.report(f"{RUN} '--output={name}.h5'", ranks=2)
            for reader in (("vtkIOXdmf2", "vtkXdmfReader"), ("vtkIOXdmf3", "vtkXdmf3Reader")):
                with self.subTest(name, reader=reader):
                    command = [python, "-c", READ, *reader, self.folder / f"{name}.xdmf"]
                    size, spacing, real = json.loads(subprocess.check_output(command))
                    self.assertEqual((size, spacing), ([5, 6, 7], [10, 8, 9]))
                    np.testing.assert_allclose(
                        real, self.load("u.npy")[1].real.T.ravel(), atol=1e-9
                    )

    def test_a_name_that_xml_cannot_hold_is_refused(self):
        for name in (os.fsdecode(b"r\xe9sultat.h5"), "a&b.h5", "a:b.h5"):
            self.assert_refused(f"helmholtz --n=9 '--output={name}'", "XDMF cannot refer")
