"""What the tests know of the hosts that `run` makes."""

import contextlib
import os
from pathlib import Path

import numpy as np
from program import ProgramTest

# The ranks go round the hosts, so eight ranks use shared memory as well as TCP.
HOSTS = ["host1", "host2", "host3", "host4"]
BINDS = Path(os.environ["LYTIKOS_HOST_BINDS"])


class HostsTest(ProgramTest):
    """All hosts share the test's folder. A run on one rank stays on the host of mpirun."""

    @contextlib.contextmanager
    def seen_instead(self, hosts, source, target):
        """Within the block, `hosts` see the file or folder `source` in the place of `target`."""
        for host in hosts:
            (BINDS / host).write_text(f"{self.folder / source} {self.folder / target}\n")
        try:
            yield
        finally:
            for host in hosts:
                (BINDS / host).unlink()

    def table(self, name):
        return np.loadtxt(self.folder / name, delimiter=",", skiprows=1)

    def survey(self, shape, shots):
        """Saves a rough model as c.npy, and returns the options for shots at random places."""
        random = np.random.default_rng(3)
        self.save("c.npy", random.uniform(1500, 1800, shape))
        for name, count in (("s.txt", shots), ("r.txt", 7)):
            points = random.uniform(0, 10 * (np.array(shape) - 1), (count, len(shape)))
            np.savetxt(self.folder / name, points)
        return "--velocity=c.npy --spacing=10 --frequency=14,9 --sources=s.txt --receivers=r.txt"
