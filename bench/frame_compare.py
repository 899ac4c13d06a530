"""Compares the frames that a library draws with llvmpipe's."""

import tempfile
from pathlib import Path

import image_compare
from environment import BenchmarkError, Renderer
from programs import Program


def compare_frames(program: Program, renderers: tuple[Renderer, Renderer], output_directory: Path) -> str:
    """Writes llvmpipe | library | difference for each frame. Returns the maximum of each metric over its limit."""
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as expected, tempfile.TemporaryDirectory() as actual:
        for renderer, directory in zip(renderers, (expected, actual), strict=True):
            program.run_with_probe(renderer, Path(directory), program.pictures)
        scores = [
            image_compare.compare_images(
                Path(expected, f"frame-{number}.ppm"),
                Path(actual, f"frame-{number}.ppm"),
                output_directory / f"{program.name}-{number}.png",
                program.tolerance_scale,
            )
            for number in program.pictures
        ]
    worst = {name: max(score[name] for score in scores) for name in scores[0]}
    detail = "  ".join(f"{name} {ratio:4.2f}" for name, ratio in worst.items())
    if max(worst.values()) > 1:
        raise BenchmarkError(f"{detail}: see {output_directory}")
    return detail
