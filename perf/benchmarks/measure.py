"""Runs a comparison, and puts its result in plain data and in words."""

from __future__ import annotations

import statistics
import sys
from typing import Any

from .model import Comparison, Contender, Metric, Target

Result = dict[str, Any]


def best_setting(contender: Contender, metric: Metric, earlier: Result) -> str:
    known: str = earlier.get("contenders", {}).get(contender.name, {}).get("setting")
    if known in contender.settings:
        return known
    if len(contender.settings) == 1:
        return next(iter(contender.settings))
    trials = {}
    for label, run in contender.settings.items():
        trials[label] = metric.read(run())
        print(f"  trial of {contender.name} {label}: {trials[label]:.4g}", file=sys.stderr)
    return (max if metric.higher_is_better else min)(trials, key=trials.__getitem__)


def judge(target: Target, medians: dict[str, float], metric: Metric) -> Result:
    result: Result = {"ours": target.ours, "peer": target.peer, "target": target.ratio}
    if target.ours not in medians or (target.peer and target.peer not in medians):
        return {**result, "ratio": None, "met": None}
    ours = medians[target.ours]
    if target.peer is None:
        met = ours >= target.ratio if metric.higher_is_better else ours <= target.ratio
        return {**result, "ratio": ours, "met": met}
    peer = medians[target.peer]
    ratio = ours / peer if metric.higher_is_better else peer / ours
    return {**result, "ratio": ratio, "met": ratio >= target.ratio}


def measure(comparison: Comparison, repeats: int, earlier: Result) -> Result:
    """The contenders take turns, so that a machine that drifts treats all alike.

    An `earlier` result of the same comparison, which may be empty, spares the trials.
    """
    metric = comparison.metric
    present = [contender for contender in comparison.contenders if contender.settings]
    chosen = {contender.name: best_setting(contender, metric, earlier) for contender in present}
    runs: dict[str, list[Result]] = {name: [] for name in chosen}
    for _ in range(repeats):
        for contender in present:
            runs[contender.name].append(contender.settings[chosen[contender.name]]())
    values = {name: [metric.read(run) for run in runs[name]] for name in runs}
    medians = {name: statistics.median(values[name]) for name in runs}
    targets = [judge(target, medians, metric) for target in comparison.targets]
    for other, target in comparison.besides:
        figures = {
            name: statistics.median(map(other.read, runs[name]))
            for name in runs
            if name in (target.ours, target.peer)
        }
        targets.append({**judge(target, figures, other), "unit": other.unit})
    return {
        "title": comparison.title,
        "x": comparison.x,
        "unit": metric.unit,
        "contenders": {
            name: {
                "setting": chosen[name],
                "median": medians[name],
                "least": min(values[name]),
                "most": max(values[name]),
                "runs": runs[name],
            }
            for name in runs
        },
        "missing": [each.name for each in comparison.contenders if not each.settings],
        "targets": targets,
    }


def describe(result: Result) -> str:
    lines = [f"{result['title']} ({result['unit']}: median, least to most)"]
    for name, figures in result["contenders"].items():
        spread = f"{figures['least']:.4g} to {figures['most']:.4g}"
        lines.append(f"  {name:32}{figures['median']:10.4g}   {spread:22}{figures['setting']}")
    lines += [f"  {name:32}not built or not installed" for name in result["missing"]]
    for target in result["targets"]:
        subject = target["ours"] + (f" against {target['peer']}" if target["peer"] else "")
        subject += f" in {target['unit']}" if "unit" in target else ""
        outcome = "unmeasured"
        if target["ratio"] is not None:
            outcome = f"{target['ratio']:.3f}, {'met' if target['met'] else 'MISSED'}"
        lines.append(f"  target {target['target']:g} for {subject}: {outcome}")
    return "\n".join(line.rstrip() for line in lines)
