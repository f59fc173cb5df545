"""Solves one problem through every front end of this build. caller.hpp describes the problems."""

import json
import os
import re
import subprocess
import warnings
from typing import NamedTuple

import numpy as np
import scipy.io
import scipy.sparse
from program import QUICK_START, SECONDS_ALLOWED, ProgramTest

LANGUAGES = {"program", *os.environ["LYTIKOS_LANGUAGES"].split(",")}
WAVE_OPTIONS = ("frequency", "ppw", "free_surface", "field")


class Answer(NamedTuple):
    status: str
    messages: list
    x: list


def solve_in_python(lytikos, task, values, problem):
    if task == "sparse":
        return lytikos.SparseSolver(scipy.sparse.csr_array(values)).solve(problem["b"])
    if task != "helmholtz":
        return getattr(lytikos, task)(values).solve(problem["b"])
    options = {name: problem[name] for name in WAVE_OPTIONS if name in problem}
    shot = {"plane_waves" if problem.get("is_plane_wave") else "sources": problem["source"]}
    u = lytikos.Helmholtz(values, spacing=20, **options).solve(
        **shot, receivers=problem["receiver"]
    )
    return [u.real, u.imag]


def answer_of_python(task, values, problem):
    import lytikos  # not every build has it

    statuses = {
        lytikos.SingularError: "singular",
        lytikos.NotPositiveDefiniteError: "not-positive-definite",
        lytikos.NotConvergedError: "not-converged",
        lytikos.InaccurateError: "inaccurate",
        ValueError: "refused",
        MemoryError: "out-of-memory",
    }
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            x = solve_in_python(lytikos, task, values, problem)
        except tuple(statuses) as error:
            return Answer(statuses[type(error)], [str(error)], [])
    return Answer("ok", [str(each.message) for each in caught], x)


class CallerTest(ProgramTest):
    def answers(self, task, values, **problem):
        """Returns an Answer for each language that has the task."""
        values = np.asarray(values, float)
        described = {"task": task, "rows": len(values), "columns": values.shape[1], **problem}
        run = subprocess.run(
            [os.environ["LYTIKOS_CALLERS"]],
            input=json.dumps({**described, "values": values.ravel()}, default=np.ndarray.tolist),
            env={**QUICK_START, **os.environ},
            text=True,
            capture_output=True,
            timeout=SECONDS_ALLOWED,
        )
        self.assertEqual(run.returncode, 0, run.stderr)
        answers = {language: Answer(*parts) for language, parts in json.loads(run.stdout).items()}
        answers["program"] = self.answer_of_program(task, values, problem)
        if "Python" in LANGUAGES:
            answers["Python"] = answer_of_python(task, values, problem)
        lacking = {"sparse": {"C"}, "helmholtz": {"Trilinos"}}.get(task, set())
        self.assertEqual(set(answers), LANGUAGES - lacking)
        return answers

    def answer_of_program(self, task, values, problem):
        if task == "helmholtz":
            self.save("c.npy", values)
            np.savetxt(self.folder / "r.txt", [problem["receiver"]])
            shot = "plane-wave" if problem.get("is_plane_wave") else "source"
            options = "--velocity=c.npy --spacing=20 --receivers=r.txt --receiver-output=r.csv"
            options += f" --{shot}={','.join(map(str, problem['source']))}"
            for name in filter(problem.__contains__, WAVE_OPTIONS):
                options += f" --{name.replace('_', '-')}={problem[name]}"
        else:
            scipy.io.mmwrite(self.folder / "a.mtx", scipy.sparse.coo_matrix(values), precision=17)
            self.save("b.npy", np.asarray(problem["b"], float))
            options = "--matrix=a.mtx --rhs=b.npy --output=x.npy"
        run = self.launch(f"{task} {options} --json")
        messages = re.findall("^(?:lytikos|warning): (.*)", run.stderr, re.MULTILINE)
        if run.returncode == 2:
            status = "out-of-memory" if "too large" in run.stderr else "refused"
            return Answer(status, messages, [])
        status = json.loads(run.stdout)["status"]
        if status != "ok":
            return Answer(status, messages or [status], [])
        if task != "helmholtz":
            return Answer(status, messages, self.load("x.npy"))
        row = np.genfromtxt(self.folder / "r.csv", delimiter=",", names=True)
        return Answer(status, messages, [row["real"], row["imag"]])
