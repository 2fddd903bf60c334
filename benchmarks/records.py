"""Saving beside a school year of Daily games, for one class and for ten."""

import random
import tempfile
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from common import seconds

from helpers import ask, play_randomly

import farkle_widget as fk
from farkle_widget.records.format import COUNTED, COUNTED_CLOSED, Records, empty_document, file_records, serialise
from farkle_widget.records.saved_games import SavedGame, folder_name, now
from farkle_widget.records.store import CLOSED_LIST, Store

DAYS = [str(date(2025, 9, 1) + timedelta(day)) for day in range(190)]
LEFT_UNFINISHED = 20  # one game in so many


def write_year(path: Path, students: int) -> None:
    """The records file, and a saved game for each student on each day."""
    result = {"starts": 1, "first": 5400, "attempt": 1, "hints": 0, "coach": 0, "best": 5400}
    games, closed, document = {}, [], empty_document() | {COUNTED: {}}
    for number, day in enumerate(DAYS):
        stage, moves = ("closed", 1000) if number % LEFT_UNFINISHED else ("open", 10)
        game = play_randomly(fk.Game("daily", seed=day, player="NAME"), random.Random(day), moves)
        (saved := SavedGame(game.transcript, "NAME", {"mode": "daily"})).stamp(now())
        games[stage, day] = saved.serialise(), len(saved.times)
    for student in range(students):
        file_records(document, name := f"Student {student}", Records(seeds=dict.fromkeys(DAYS, result)))
        for (stage, day), (content, events) in games.items():
            (folder := Store(path).games / stage / folder_name(name)).mkdir(parents=True, exist_ok=True)
            (folder / f"{day}.json").write_bytes(content.replace(b"NAME", name.encode()))
            if stage == "open":
                document[COUNTED][f"{folder.name}/{day}"] = events
            else:
                closed.append(f"{folder.name}/{day}\n")
    (Store(path).games / CLOSED_LIST).write_text("".join(closed))
    document[COUNTED_CLOSED] = len(closed)
    path.write_bytes(serialise(document))


def play(path: Path | None, times: dict[str, list[float]]) -> None:
    """One Classic game, timing the kernel's whole handling of each click."""
    game = fk.FarkleWidget(player="Student 7", records=path)
    while not game.finished:
        if game.dice:
            game.auto_select()
        points = game.turn_points + fk.score([game.dice[index] for index in game.selection])
        move = {"action": "bank" if points >= 350 else "roll", "selection": game.selection}
        took = seconds(lambda move=move: ask(game, "MakeMove", **move))
        times["end" if game.finished else "move"].append(1000 * took)


def leaderboard_time(day: str, path: Path) -> float:
    return median(seconds(lambda: fk.class_results(day, path)) for _ in range(5))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        paths = {students: Path(folder) / f"{students}.json" for students in (30, 300)}
        for students, path in paths.items():
            write_year(path, students)
        times = {students: {"move": [], "end": []} for students in (None, *paths)}
        for _ in range(15):  # in turn, so that a slow spell of the machine's falls on all alike
            for students in times:
                play(paths.get(students), times[students])
        move = {students: median(taken["move"]) for students, taken in times.items()}
        print(f"a move with records=None: {move[None]:.2f} ms")
        for students, path in paths.items():
            newest, oldest = (leaderboard_time(day, path) for day in (DAYS[-1], DAYS[1]))  # Day 0 is unfinished.
            print(
                f"{students} students, {path.stat().st_size / 1e6:.1f} MB: a move {move[students]:.2f} ms, "
                f"a game's end {median(times[students]['end']):.0f} ms, "
                f"the newest leaderboard {newest:.1f} s, the oldest {oldest:.1f} s"
            )
        print(f"ten times the students and games: {move[300] / move[30]:.2f} x the time for a move")
