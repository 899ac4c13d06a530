"""Measurements, and their JSON format: `{NAME: {"reference": METRICS, "candidate": METRICS}}`."""

import json
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

# Every result has "fps", and "cpu_ms" per frame.
Metrics = dict[str, float]


@dataclass(frozen=True)
class Comparison:
    """The metrics of llvmpipe and of the library. Ratios above 1 favor the library."""

    reference: Metrics
    candidate: Metrics

    @property
    def speed(self) -> float:
        return self.candidate["fps"] / self.reference["fps"]

    @property
    def cpu_saving(self) -> float:
        return self.reference["cpu_ms"] / self.candidate["cpu_ms"]


Results = dict[str, Comparison]


def compute_medians(runs: list[Metrics]) -> Metrics:
    median_metrics = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    rates = [run["fps"] for run in runs]
    return median_metrics | {"spread": (max(rates) - min(rates)) / median_metrics["fps"]}


def compute_geometric_means(results: Results) -> tuple[float, float]:
    """The geometric means of the speed and of the CPU saving."""
    return (
        statistics.geometric_mean(result.speed for result in results.values()),
        statistics.geometric_mean(result.cpu_saving for result in results.values()),
    )


def save_results(results: Results, path: Path) -> None:
    path.write_text(json.dumps({name: asdict(result) for name, result in results.items()}, indent=2) + "\n")


def load_results(path: Path) -> Results:
    return {name: Comparison(**sides) for name, sides in json.loads(path.read_text()).items()}
