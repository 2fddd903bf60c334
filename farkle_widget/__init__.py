"""The dice game Farkle as a Jupyter widget, with exact odds, an optimal coach and tools for teaching."""

from .arena.contest import tournament
from .arena.measures import expected_points, turn_distribution, win_chance
from .arena.simulation import simulate
from .engine.rules import Rules
from .engine.scoring import best_keep, keeps, score
from .engine.state import IllegalMove, Move
from .play.bots import BotError
from .play.seats import Human
from .records.results import class_results
from .records.storage import load_records
from .solver.advice import advise
from .solver.duel import solve_game
from .solver.odds import farkle_chance, hot_dice_chance
from .solver.turn import solve_turn
from .widget.board import FarkleWidget
from .widget.classroom import Classroom

__all__ = [
    "BotError",
    "Classroom",
    "FarkleWidget",
    "Human",
    "IllegalMove",
    "Move",
    "Rules",
    "advise",
    "best_keep",
    "class_results",
    "expected_points",
    "farkle_chance",
    "hot_dice_chance",
    "keeps",
    "load_records",
    "score",
    "simulate",
    "solve_game",
    "solve_turn",
    "tournament",
    "turn_distribution",
    "win_chance",
]
