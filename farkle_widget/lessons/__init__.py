"""The self-check and the pictures for the lessons in examples/lessons."""

from .checking import check, exercise
from .pictures import (
    bank_lines,
    bank_or_roll,
    cutoffs_by_lead,
    lines_beside_best,
    luck_and_skill,
    running_share,
    thirty_intervals,
    two_dice_grid,
)

__all__ = [
    "bank_lines",
    "bank_or_roll",
    "check",
    "cutoffs_by_lead",
    "exercise",
    "lines_beside_best",
    "luck_and_skill",
    "running_share",
    "thirty_intervals",
    "two_dice_grid",
]
