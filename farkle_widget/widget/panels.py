"""The contents of the set-up, rules, records and result panels."""

from datetime import date
from functools import lru_cache

from ..engine.dice import seed_key, today
from ..engine.rules import Rules
from ..engine.scoring import Dice, of_a_kind, score
from ..engine.state import DAILY_TURNS
from ..play.game import Game, solo_score
from ..records.keeper import Keeper
from ..records.updates import Conditions, counts_for_all_time, result_key
from .base import Json
from .frames import headline

TURN_MARKS = {1000: "🔥", 500: "⭐", 50: "🎲", 0: "💥"}  # by least points; they differ in shape, not only in colour


@lru_cache(maxsize=16)
def scoring_table(rules: Rules) -> list[Json]:
    def row(name: str, dice: Dice, points: int | str) -> Json:
        return {"name": name, "dice": dice, "points": points if isinstance(points, str) else f"{points:,}"}

    rows = [
        row("Each 1", (1,), score([1], rules)),
        row("Each 5", (5,), score([5], rules)),
        row("Three 1s", (1, 1, 1), rules.three_ones),
        row("Three of a kind", (4, 4, 4), f"{of_a_kind(2, 3, rules) // 2} × face"),
    ]
    for count, word in enumerate(("Four", "Five", "Six") if rules.multiples else (), 4):
        points = of_a_kind(3, count, rules)
        worth = points if rules.multiples == "flat" else f"{points // of_a_kind(3, 3, rules)} × triple"
        rows.append(row(f"{word} of a kind", (3,) * count, worth))
    rows += [
        row("Straight", (1, 2, 3, 4, 5, 6), rules.straight),
        row("Three pairs", (2, 2, 4, 4, 6, 6), rules.three_pairs),
        row("Four and a pair", (2, 2, 2, 2, 6, 6), rules.four_and_pair),
        row("Two triplets", (2, 2, 2, 3, 3, 3), rules.two_triplets),
    ]
    return [line for line in rows if line["points"] != "0"]


def how_to_play(game: Game) -> list[str]:
    rules = game.state.rules
    if game.state.solo:
        goal = f"Score as much as you can in {DAILY_TURNS} turns. Everyone gets the same dice."
    elif rules.last_round:
        goal = f"The first bank to reach {rules.target:,} gives everyone else one more turn. The highest total wins."
    else:
        goal = f"The first to bank a total of {rules.target:,} wins."
    return [
        "Roll, and pick at least one scoring die or set. Then bank the turn's points, or roll the rest for more.",
        "A throw with nothing to keep is a Farkle: the turn scores 0.",
        "Keep every die and you have hot dice: you may roll all six again. Sets never span two throws.",
        *([f"Your first bank must be {rules.opening_minimum:,} or more."] if rules.opening_minimum else []),
        goal,
    ]


def setup_panel(game: Game) -> Json:
    solo = game.state.solo
    return {
        "seats": [{"name": name, "level": bot and (bot.name if bot.built_in else "Bot")} for name, bot in game.seats],
        "customOpponents": not isinstance(game.opponents, int),
        "houseRules": game.has_house_rules,
        "target": None if solo else game.rules.target,
        "turns": DAILY_TURNS if solo else None,
        "minimum": game.rules.opening_minimum,
        "scoring": scoring_table(game.rules),
        "howToPlay": how_to_play(game),
    }


def records_panel(keeper: Keeper, game: Game) -> Json:
    records = keeper.records
    return {
        "player": keeper.player,
        "games": [[level, wins, records.losses.get(level, 0)] for level, wins in records.wins.items()],
        "bestTurn": records.best_turn,
        "longestStreak": records.longest_farkle_streak,
        "bestDaily": records.best_daily,
        "bestToday": records.seeds.get(seed_key(today()), {}).get("best"),
        "bestOnSeed": records.seeds.get(result_key(game) or "", {}).get("best"),
        "counts": counts_for_all_time(game),
        "file": keeper.path and keeper.path.name,
        "notice": keeper.notice,
    }


def result_panel(game: Game, conditions: Conditions) -> Json:
    if not game.state.solo or game.seed is None:
        scores = " · ".join(
            f"{name} {total:,}" for name, total in sorted(game.scores.items(), key=lambda seat: -seat[1])
        )
        person_won = game.state.winner is not None and game.seats[game.state.winner].bot is None
        return {"title": headline(game), "detail": scores, "celebrate": person_won, "daily": None}
    turns = [event.banked for event in game.events if event.ends_turn]
    marks = "".join(next(mark for least, mark in TURN_MARKS.items() if points >= least) for points in turns)
    title = f"Daily {game.seed}" if isinstance(game.seed, date) else f"Seed {game.seed}"
    attempt, hints, coach = conditions
    remarks = {
        "coach on": coach,
        f"{hints} hint{'s' * (hints > 1)}": hints > 0,
        f"replay (attempt {attempt})": attempt > 1,
        "house rules": game.has_house_rules,
        "prepared throws": game.rolls is not None,
    }
    remarked = ", ".join(remark for remark, applies in remarks.items() if applies) or "first try, no hints"
    best_play = solo_score("optimal", game.seed, game.state.rules) if game.rolls is None else None
    daily = {
        "bestPlay": best_play,
        "marks": marks,
        "key": " · ".join(f"{mark} {f'{least:,}+' if least else 'Farkle'}" for least, mark in TURN_MARKS.items()),
        "turns": turns,
        "dated": game.seed == game.day,
        "summary": f"Farkle {title}: {headline(game)}\n{marks}\n{remarked.capitalize()}",
    }
    beaten = best_play is not None and game.state.scores[0] >= best_play
    return {"title": headline(game), "detail": f"{title} · {remarked}", "celebrate": beaten, "daily": daily}
