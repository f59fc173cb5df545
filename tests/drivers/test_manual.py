"""The manual is true. Its `sh` and `python` blocks run, and its C++ is that of the examples.

A `bash` block is for other machines, or for the build itself, and does not run here.
A `text` block after a block that ran shows its output. The figures in it vary between machines, so
only the labels and the status are compared.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from program import PROGRAM, QUICK_START, REPOSITORY, ProgramTest, too_large_to_emulate

PAGES = sorted((REPOSITORY / "docs").glob("*.md"))
TOP_PAGES = [REPOSITORY / name for name in ("README.md", "CONTRIBUTING.md", "CHANGELOG.md")]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def labels(report):
    """Returns the left column of a printed report, and its status."""
    rows = re.findall(r"^([a-z]+(?: [a-z]+)*)  +(\S+)", report, re.M)
    return {f"{label} {value}" if label == "status" else label for label, value in rows}


class Manual(ProgramTest):
    @too_large_to_emulate
    def test_the_commands_of_each_page_run_in_turn(self):
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        package = os.environ["LYTIKOS_PYTHON_PACKAGE"]
        environment = {**QUICK_START, **os.environ, "PATH": path, "PYTHONPATH": package}
        for page in PAGES:
            if page.stem == "python" and not package:
                continue
            folder = self.folder / page.stem
            folder.mkdir()
            (folder / "examples").symlink_to(REPOSITORY / "examples")
            output = None
            for language, code in blocks(page):
                if language == "text" and output is not None:
                    self.assertEqual(
                        labels(code) - labels(output), set(), f"{page.name}:\n{output}"
                    )
                output = None
                shell = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}.get(language)
                if shell:
                    run = subprocess.run(
                        [*shell, code], cwd=folder, env=environment, capture_output=True, text=True
                    )
                    self.assertEqual(run.returncode, 0, f"{page.name}:\n{code}{run.stderr}")
                    output = run.stdout

    def test_its_compiled_code_is_taken_from_the_examples(self):
        files = (each for each in REPOSITORY.glob("examples/**/*.*") if each.suffix != ".pyc")
        examples = ["".join(each.read_text().split()) for each in files]
        kinds = ("cpp", "c", "fortran")
        excerpts = [code for page in PAGES for kind, code in blocks(page) if kind in kinds]
        self.assertGreater(len(excerpts), 3)
        for code in excerpts:
            self.assertTrue(any("".join(code.split()) in each for each in examples), code)

    def test_every_public_header_is_listed(self):
        listed = (REPOSITORY / "docs/api.md").read_text()
        folders = [
            *REPOSITORY.glob("*/include/lytikos"),
            *REPOSITORY.glob("*/adapters/include/lytikos"),
            REPOSITORY / "bindings/trilinos/include/lytikos",
        ]
        headers = [each.relative_to(root) for root in folders for each in root.rglob("*.hpp")]
        self.assertGreater(len(headers), 50)
        self.assertEqual([each for each in headers if f"`{each}`" not in listed], [])

    def test_every_option_is_explained(self):
        manual = "".join(page.read_text() for page in PAGES)
        for name in re.findall(r"^  (\w+) ", self.launch("--help").stdout, re.M):
            options = re.findall(r"^  (--[\w-]+)", self.launch(f"help {name}").stdout, re.M)
            self.assertEqual([each for each in options if not re.search(each + r"\b", manual)], [])

    def test_links_lead_somewhere(self):
        for page in [*PAGES, *TOP_PAGES]:
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                with self.subTest(page.name, link=f"{file}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_links_to_every_page(self):
        readme = (REPOSITORY / "README.md").read_text()
        self.assertEqual([page.name for page in PAGES if f"(docs/{page.name}" not in readme], [])
