"""The commands and the Python that the manual of release 538a107 shows still run.

538a107/manual has the `sh` and `python` blocks of each page. A page is skipped if today's manual
holds each of its blocks unchanged, since tests/drivers runs those. LYTIKOS_WHOLE_OLD_MANUAL=1 runs
every page.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from program import PROGRAM, QUICK_START, REPOSITORY, ProgramTest, too_large_to_emulate

RELEASE = Path(__file__).resolve().parent / "538a107"
INTERPRETERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.S | re.M)


@too_large_to_emulate
class OldManual(ProgramTest):
    def run_in(self, folder, command):
        variables = {
            "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
            "PYTHONPATH": os.environ["LYTIKOS_PYTHON_PACKAGE"],
        }
        environment = {**QUICK_START, **os.environ, **variables}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, f"{command[-1]}\n{run.stderr}")
        return run.stdout

    def test_the_blocks_of_each_page_run_in_turn(self):
        pages = sorted(set(RELEASE.glob("manual/*.md")) - {RELEASE / "manual/README.md"})
        self.assertEqual(len(pages), 16)
        runs_all = os.environ.get("LYTIKOS_WHOLE_OLD_MANUAL") == "1"
        now = {block for page in REPOSITORY.glob("docs/*.md") for block in blocks(page)}
        for page in pages:
            then = blocks(page)
            with self.subTest(page.name):
                if now.issuperset(then) and not runs_all:
                    self.skipTest("today's manual has the same blocks")
                folder = self.folder / page.stem
                folder.mkdir()
                (folder / "examples").symlink_to(RELEASE / "examples")
                for language, code in then:
                    self.run_in(folder, [*INTERPRETERS[language], code])

    def test_the_python_of_the_readme_finds_a_determinant_of_one(self):
        """Its shell blocks build the project, or need the reader's own files."""
        code = dict(blocks(RELEASE / "manual/README.md"))["python"]
        output = self.run_in(self.folder, [*INTERPRETERS["python"], code])
        self.assertEqual([round(float(word), 6) for word in output.split()], [0, 1])

    def test_the_scripts_draw_their_pictures(self):
        for name, *options in (("cell", "--iterations=1"), ("fault", "--iterations=1"), ("field",)):
            script, today = (each / f"examples/{name}.py" for each in (RELEASE, REPOSITORY))
            with self.subTest(name):
                if today.exists() and today.read_bytes() == script.read_bytes():
                    self.skipTest("today's script is the same")
                self.run_in(self.folder, [sys.executable, script, *options])
                self.assertEqual((self.folder / f"{name}.png").read_bytes()[1:4], b"PNG")
