"""Usage: robot_renderer.py MODEL WIDTH HEIGHT rgb|depth|segmentation

Simulates a MuJoCo model under random controls, and prints the metrics of rendering it, readback included, as JSON.
"""

import json
import random
import resource
import sys
import time

import mujoco  # type: ignore[import-not-found]
from OpenGL import GL

WARMUP_FRAME_COUNT, TIMED_FRAME_COUNT = 5, 40
STEPS_PER_FRAME = 4


def main(model_path: str, width: int, height: int, output: str) -> None:
    model = mujoco.MjModel.from_xml_path(model_path)
    visual = model.vis.global_
    visual.offwidth, visual.offheight = max(visual.offwidth, width), max(visual.offheight, height)
    state, controls, durations = mujoco.MjData(model), random.Random(0), []
    with mujoco.Renderer(model, height, width) as renderer:
        if output != "rgb":
            getattr(renderer, f"enable_{output}_rendering")()
        for _ in range(WARMUP_FRAME_COUNT + TIMED_FRAME_COUNT):
            state.ctrl[:] = [controls.uniform(-1, 1) for _ in range(model.nu)]
            mujoco.mj_step(model, state, STEPS_PER_FRAME)
            renderer.update_scene(state, min(model.ncam - 1, 0))
            wall_start, cpu_start = time.perf_counter(), time.process_time()
            renderer.render()
            durations.append((time.perf_counter() - wall_start, time.process_time() - cpu_start))
        wall_seconds, cpu_seconds = map(sum, zip(*durations[WARMUP_FRAME_COUNT:], strict=True))
        metrics = {
            "renderer": GL.glGetString(GL.GL_RENDERER).decode(),
            "fps": TIMED_FRAME_COUNT / wall_seconds,
            "cpu_ms": 1000 * cpu_seconds / TIMED_FRAME_COUNT,
            "rss_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }
    print(json.dumps(metrics))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
