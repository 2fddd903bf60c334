"""A step of each environment beside one of FrozenLake, all through gymnasium.make."""

from functools import partial

from common import seconds

import gymnasium

import farkle_widget.envs  # noqa: F401

STEPS = 100_000


def run(env: gymnasium.Env) -> None:
    _, info = env.reset(seed=1)
    for _ in range(STEPS):
        _, _, done, cut, info = env.step(int(info["action_mask"].argmax()) if "action_mask" in info else 1)
        if done or cut:
            _, info = env.reset()


if __name__ == "__main__":
    names = "FrozenLake-v1", "Farkle/Turn-v0", "Farkle/Race-v0"
    times = {name: min(seconds(partial(run, gymnasium.make(name))) for _ in range(3)) for name in names}
    for name, took in times.items():
        print(f"{name}: {1e6 * took / STEPS:.1f} µs a step, resets included; {took / times[names[0]]:.2f} x FrozenLake")
