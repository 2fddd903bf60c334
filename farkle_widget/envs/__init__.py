"""Farkle for Gymnasium. Importing this registers Farkle/Turn-v0 and Farkle/Race-v0."""

from ..inputs import how_to_install

try:
    import gymnasium
except ImportError as error:
    raise ImportError(f"The environments need Gymnasium, from {how_to_install('rl')}") from error

gymnasium.register("Farkle/Turn-v0", f"{__name__}.turn:TurnEnv")
gymnasium.register("Farkle/Race-v0", f"{__name__}.race:RaceEnv")
