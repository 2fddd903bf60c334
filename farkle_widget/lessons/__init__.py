"""The self-check, the hand-in and the pictures for the lessons in examples/lessons."""

from .answer_codes import hand_in
from .checking import check, exercise
from .inference import bot_throws, fair_distances, farkles_given, mean_of_turns
from .mystery import mystery_dice
from .pictures import (
    bank_lines,
    bank_or_roll,
    cutoffs_by_lead,
    learning_curve,
    lines_beside_best,
    luck_and_skill,
    running_share,
    thirty_intervals,
    two_dice_grid,
)

__all__ = [
    "bank_lines",
    "bank_or_roll",
    "bot_throws",
    "check",
    "cutoffs_by_lead",
    "exercise",
    "fair_distances",
    "farkles_given",
    "hand_in",
    "learning_curve",
    "lines_beside_best",
    "luck_and_skill",
    "mean_of_turns",
    "mystery_dice",
    "running_share",
    "thirty_intervals",
    "two_dice_grid",
]
