"""The contents of the set-up, rules, records and result panels."""

from datetime import date, datetime, time, timedelta, timezone
from functools import lru_cache

from ..engine.dice import seed_key, today
from ..engine.rules import Rules, name_of_rules
from ..engine.scoring import ALL_DICE, NUMBER_WORDS, Dice, of_a_kind, score
from ..engine.setup import Setup
from ..engine.state import DAILY_TURNS, State
from ..engine.transcript import Transcript
from ..play.game import Game, solo_score
from ..records.format import Records
from ..records.saver import Saver
from ..records.updates import dice_key, result_key, run_of_days, why_no_records
from ..reports.track_record import track_record
from ..solver.turn_values import is_estimate
from .frames import headline, score_line, seat_cards
from .messages import DailyResult, Opponent, RecordsPanel, Result, Score, ScoringRow, TablePanel, WinsAndLosses
from .offered_moves import measure
from .player_progress import PlayerProgress
from .set_up import house_rules

TURN_MARKS = {1000: "🔥", 500: "⭐", 50: "🎲", 0: "💥"}  # by least points; they differ in shape, not only in colour


@lru_cache(maxsize=16)
def scoring_table(rules: Rules) -> list[ScoringRow]:
    def row(name: str, dice: Dice, points: int | str) -> ScoringRow:
        return ScoringRow(name=name, dice=dice, points=points if isinstance(points, str) else f"{points:,}")

    rows = [
        row("Each 1", (1,), score([1], rules)),
        row("Each 5", (5,), score([5], rules)),
        row("Three 1s", (1, 1, 1), rules.three_ones),
        row("Three of a kind", (4, 4, 4), f"{of_a_kind(2, 3, rules) // 2} × face"),
    ]
    for count in (4, 5, 6) if rules.multiples else ():
        points, word = of_a_kind(3, count, rules), NUMBER_WORDS[count].title()
        worth = points if rules.multiples == "flat" else f"{points // of_a_kind(3, 3, rules)} × triple"
        rows.append(row(f"{word} of a kind", (3,) * count, worth))
        if (ones := score([1] * count, rules)) > of_a_kind(1, count, rules):
            rows.append(row(f"{word} 1s", (1,) * count, ones))
    rows += [
        row("Straight", (1, 2, 3, 4, 5, 6), rules.straight),
        row("Low straight", (1, 2, 3, 4, 5), rules.low_straight),
        row("High straight", (2, 3, 4, 5, 6), rules.high_straight),
        row("Three pairs", (2, 2, 4, 4, 6, 6), rules.three_pairs),
        row("Four and a pair", (2, 2, 2, 2, 6, 6), rules.four_and_pair),
        row("Two triplets", (2, 2, 2, 3, 3, 3), rules.two_triplets),
        row("Six dice with no score", (2, 2, 3, 3, 4, 6), rules.no_score),
    ]
    if (six := score([2] * 6, rules)) == rules.three_pairs > of_a_kind(2, 6, rules):
        rows.append(row("Six of a kind, as three pairs", (2,) * 6, six))
    return [line for line in rows if line["points"] != "0"]


def how_to_play(state: State, shared_dice: bool) -> list[str]:
    rules = state.rules_in_force
    if state.solo:
        goal = f"Score as much as you can in {DAILY_TURNS} turns."
        goal += " Everyone gets the same dice." if shared_dice else ""
    elif rules.last_round:
        goal = (
            f"The first bank to reach {rules.target:,} gives everyone else one more turn. "
            "The highest total wins, and a tie for it is a draw."
        )
    else:
        goal = f"The first to bank a total of {rules.target:,} wins."
    may, every = "must" if rules.must_roll_hot_dice else "may", NUMBER_WORDS[ALL_DICE]
    extras = {
        f"Your first bank must be {rules.opening_minimum:,} or more.": rules.opening_minimum > rules.bank_minimum,
        f"Every bank must be {rules.bank_minimum:,} or more.": rules.bank_minimum,
        f"Every third Farkle in a row costs {rules.three_farkles:,}, even below 0.": rules.three_farkles,
    }
    return [
        "Roll, and pick at least one scoring die or set. Then bank the turn's points, or roll the rest for more.",
        "A throw with nothing to keep is a Farkle: the turn scores 0.",
        f"Keep every die and you have hot dice: you {may} roll all {every} again. Sets never span two throws.",
        *(line for line, applies in extras.items() if applies),
        goal,
    ]


def title_of_game(game: Transcript) -> str:
    setup = game.setup
    house = (name_of_rules(setup.rules) or "").title() or "house rules"
    if setup.position:
        parts = ["From a position", "" if game.state.solo else f"to {game.state.rules.target:,}"]
    elif setup.mode != "daily":
        parts = [f"{setup.mode.title()} to {game.state.rules.target:,}", f"seed {setup.seed}" if setup.seed else ""]
    elif setup.real_dice:
        parts = ["Ten turns"]
    elif setup.is_class_game:
        parts = ["Ten turns", f"seed {setup.seed}"]
    else:  # Until the first throw, the date is not settled.
        parts = [f"Daily {setup.dice_seed}" if setup.seed or game.started else "Daily"]
    parts += [house if setup.has_house_rules else "", "real dice" if setup.real_dice else ""]
    return " · ".join(filter(None, parts))


def table_panel(game: Game, locked: list[str], saved: bool) -> TablePanel:
    state, setup = game.state, game.transcript.setup
    return TablePanel(
        title=title_of_game(game.transcript),
        seats=seat_cards(game),
        customOpponents=not isinstance(setup.opponents, int),
        rivals=[Opponent(kind=kind, name=name) for kind, name in setup.rivals],
        ruleBook=house_rules(setup.rules),
        realDice=setup.real_dice,
        estimated=is_estimate(state),
        houseRules=setup.has_house_rules,
        target=None if state.solo else state.rules.target,
        turns=DAILY_TURNS if state.solo else None,
        minimum=state.rules.opening_minimum if state.rules.opening_minimum > state.rules.bank_minimum else 0,
        measure=measure(state),
        scoring=scoring_table(state.rules),
        howToPlay=how_to_play(state, shared_dice=setup.dice_seed is not None),
        locked=locked,
        whyFixed="The position fixes the set-up."
        if setup.position
        else "The set-up is fixed, so that the class plays one game.",
        saved=saved and not setup.has_own_bot,
    )


def figure(number: int | None, minimum_off: object = False) -> Score:
    return Score(value="–" if number is None else f"{number:,}", remark="minimum off" if minimum_off else "")


def best_on(records: Records, key: str | None) -> Score | None:
    result = records.seeds.get(key or "", {})
    best = result.get("best", result.get("first"))
    return None if best is None else figure(best, result.get("best_minimum_off"))


def best_daily(records: Records) -> Score:
    equal = [result for result in records.seeds.values() if result.get("best") == records.best_daily]
    return figure(records.best_daily, equal and all(result.get("best_minimum_off") for result in equal))


def no_records_note(setup: Setup) -> str:
    cause = why_no_records(setup)
    return f"A game with {cause} sets no wins, losses or all-time bests." if cause else ""


def records_panel(saver: Saver, progress: PlayerProgress, setup: Setup) -> RecordsPanel:
    records, (games, more) = saver.records(progress.owner), progress.latest_games()
    where = f"Saved in {saver.store.name}." if saver.store else "Kept only while this board is open."
    return RecordsPanel(
        player=progress.owner,
        figures={
            "Best turn": figure(records.best_turn or None),
            "Most Farkles in a row": figure(records.longest_farkle_streak or None),
            "Best Daily": best_daily(records) if records.best_daily else figure(None),
            "Today's Daily": best_on(records, seed_key(today())) or figure(None),
            "Daily streak": figure(run_of_days(records, today()) or None),
        },
        games=[
            WinsAndLosses(level=level, wins=wins, losses=records.losses.get(level, 0))
            for level, wins in records.wins.items()
        ],
        where=saver.notice or where,
        note=no_records_note(setup),
        progress=str(track_record(games, more)) if saver.store else "",
        more=more,
    )


def conditions(game: Transcript, attempt: int) -> str:
    """What a Daily's score should be read with."""
    remarks = {
        "coach on": game.coached,
        "1 hint" if game.hints == 1 else f"{game.hints} hints": game.hints > 0,
        f"replay (attempt {attempt})": attempt > 1,
        "minimum off": game.minimum_off,
        "house rules": game.setup.has_house_rules,
        "prepared throws": game.setup.rolls is not None,
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies) or "first try, no hints"


def result_panel(game: Game, saver: Saver, player: str, for_class: bool) -> Result:
    state, transcript, setup = game.state, game.transcript, game.transcript.setup
    if not state.solo or setup.position or (seed := setup.dice_seed) is None:
        won = state.winner is not None and game.seats[state.winner].kind == "human"
        return Result(
            title=headline(game), detail=score_line(game), note=no_records_note(setup), celebrate=won, daily=None
        )
    records, turns = saver.records(player), [event.banked for event in transcript.events if event.ends_turn]
    marks = "".join(next(mark for least, mark in TURN_MARKS.items() if max(points, 0) >= least) for points in turns)
    title = f"Daily {seed}" if isinstance(seed, date) else f"Seed {seed}"
    remarks = conditions(transcript, attempt=records.seeds.get(dice_key(setup) or "", {}).get("starts", 1))
    best_play = solo_score("optimal", seed, state.rules_in_force) if setup.rolls is None else None
    midnight = datetime.combine(setup.day + timedelta(days=1), time(), timezone.utc)
    daily = DailyResult(
        marks=marks,
        key=" · ".join(f"{mark} {f'{least:,}+' if least else 'Farkle'}" for least, mark in TURN_MARKS.items()),
        turns=turns,
        summary=f"Farkle {title}: {headline(game)}\n{marks}\n{remarks.capitalize()}",
        code=game.code if for_class and result_key(setup) else None,
        bestPlay=best_play,
        bestHere=best_on(records, result_key(setup)),
        bestEver=best_daily(records) if saver.store and not why_no_records(setup) else None,
        dayEnds=(1000 * int(midnight.timestamp()) if setup.day == today() else 0) if seed == setup.day else None,
    )
    note = (
        no_records_note(setup) if result_key(setup) is None else "" if saver.store else "This board saves no records."
    )
    if seed == setup.day and result_key(setup) and (days := run_of_days(records, setup.day)) > 1:
        note = f"{days} Dailies in a row"
    beaten = best_play is not None and state.scores[0] >= best_play
    return Result(title=headline(game), detail=f"{title} · {remarks}", note=note, celebrate=beaten, daily=daily)
