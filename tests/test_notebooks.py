"""Every notebook in examples/ runs, and shows what its text says that it shows."""

import json
import re
import shutil
import sys
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import PROJECT, play_out
from IPython.core.interactiveshell import InteractiveShell
from scipy import signal, stats
from traitlets.config import Config

import farkle_widget as fk
from farkle_widget import lessons
from farkle_widget.lessons import questions

EXAMPLES = PROJECT / "examples"
# For each notebook: a piece of a cell's source, and what that cell must show.
LESSONS = {
    "1_luck_or_skill": [
        ("fk.Classroom", "Classroom()"),
        ("fk.class_results", "Nobody has finished “lesson 1” yet."),
        ("luck_and_skill", "Same dice, 30 strategies", "Same strategy, 30 sets of dice"),
        ("fk.advise", "roll five dice 403.5", "roll four dice 310.5"),
    ],
    "2_count_the_farkles": [
        ("fk.FarkleWidget", "FarkleWidget(mode='daily')"),
        ("two_dice_grid", "200 100 100 100 150 100 100 × × × 50 × 100 × × × 50 × 100 × × × 50 × 150"),
        ("product", "16 of 36 which is 4/9"),
    ],
    "3_trust_a_simulation": [
        ("fk.simulate", "100 simulated games", "95% interval"),
        ("running_share", "exact: 5/18"),
        ("thirty_intervals", "exact: 0.5317", "of 30"),
    ],
    "4_bank_or_roll": [
        ("fk.Position", "FarkleWidget("),
        ("after_a_one", "After a 1: 931.6. After a 5: 887.6."),
        ("bank_or_roll", "Average gain from rolling", "one die two dice three dice"),
        ("lesson 4 again", "FarkleWidget(mode='daily')"),
    ],
    "5_bot_contest": [
        ("def my_bot", "389.5"),
        ("turn_distribution", "389.5 points per turn, 69.7% Farkles (exact)"),
        ("fk.FarkleWidget", "FarkleWidget(mode='quick')"),
        ("bank_lines", "one fixed line Medium the best possible"),
        ("def entry", "483.6"),
        ("lines_beside_best", "banks from 300 banks from 350 banks from 300 banks from 250"),
        ("review_bot", "a gap of 107.4", "Costliest positions"),
        ("fk.tournament", "My entry 45.12%", "My entry 36.8% – 53.4%"),
    ],
    "6_points_against_winning": [
        ("puzzle", "FarkleWidget("),
        ("turn_points=350)", "bank 450 450.0 roll two dice 356.6"),
        ("350, scores=", "roll two dice 41.8% bank 450 6.1%"),
        ("cutoffs_by_lead", "when yours is 4,000", "one die left two dice left three dice left"),
        ("win_chance", "0.651"),
        ("coach=True", "FarkleWidget(mode='quick')"),
    ],
    "7_given_that": [
        ("fk.Classroom", "Classroom()"),
        ("farkles_given(throws)", "no throws"),
        ("bot_throws", "6 dice, just after hot dice", " of "),
    ],
    "8_ten_turns_make_a_bell": [
        ("one_turn =", "Mean 537.6, standard deviation 550"),
        ("mean_of_turns", "mean 538, SD 87"),
    ],
    "9_is_this_die_fair": [
        ("mystery_dice", "in 90 throws", "Put your name"),
        ("fair_distances", "10,000 fair dice", "the chi-square curve", "A", "E"),
        ("accuse", "Put your name"),
        ("Caught", "Caught: "),
    ],
    "10_learn_to_play_it": [("env.render()", "0 at stake", "Reward:"), ("learning_curve", "the optimum: 591.07")],
}
SOLUTIONS = {  # The answers come first.
    "1_luck_or_skill": [[5575, 3 / 8, 1074.5, 1189, 93], ("fk.class_results", "Nobody has finished")],
    "2_count_the_farkles": [[2 / 3, 5 / 9, 5 / 18, 4096, 1440, 1080, 5 / 216]],
    "3_trust_a_simulation": [[0.28, 0.044, 1600, 1.5, 0.2146]],
    "4_bank_or_roll": [[1 / 3, 125, 303.2, 1 / 9, 250]],
    "5_bot_contest": [
        [439.5, 250, 0.3998],
        ("def entry", "581.3"),
        ("lines_beside_best", "banks from 350 banks from 350 banks from 250 banks from 250"),
        ("fk.tournament", "1. Closer 58.59% 2. Chaser 54.94% 3. Steady 36.46%"),
    ],
    "6_points_against_winning": [[0.25, 0.06055, 0.533, 0.06705]],
    "7_given_that": [[0.03, 3 / 14, 0.2, 5 / 12, 5 / 216, 4 / 9]],
    "8_ten_turns_make_a_bell": [[177.4, 1739, 173.9, 484, 2.084]],
    "9_is_this_die_fair": [[15, 11.47, 0.043, 5, 0.2262, 0.1724], ("fk.gradebook", "There is no work here yet")],
    "10_learn_to_play_it": [[591.07, 303.2, 450, 339_889], ("def planned", "591.06"), ("review_bot", "averages 5")],
}
OTHERS = {
    "dashboard": [("fk.Classroom", "Classroom()")],
    "play": [("game = ", "FarkleWidget(mode='classic')")],
    "live_odds": [("game = ", "FarkleWidget(mode='quick')")],
}


class Cell(NamedTuple):
    source: str
    value: object
    text: str  # all that it shows: what it prints, its value as text and as HTML, and the words in its picture
    picture: plt.Axes | None


def code_cells(name):
    cells = json.loads((EXAMPLES / f"{name}.ipynb").read_bytes())["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a notebook's cells in IPython, without the seconds that a kernel takes to start."""
    shutil.copytree(EXAMPLES / "solutions" / "entries", tmp_path / "entries")
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    no_history = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell(config=no_history, ipython_dir=str(tmp_path))

    def run_cell(source):
        plt.close("all")
        result = shell.run_cell(source)
        result.raise_error()
        printed = capsys.readouterr().out
        html = result.result._repr_html_() if hasattr(result.result, "_repr_html_") else ""
        picture = plt.gca() if plt.get_fignums() else None
        words = [re.sub("<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL)]
        if picture:
            picture.figure.canvas.draw()
            words += [text.get_text() for text in picture.findobj(plt.Text)]
        return Cell(source, result.result, " ".join(" ".join([printed, *words]).split()), picture)

    yield lambda name: [run_cell(source) for source in code_cells(name)]
    plt.close("all")


def checks(cells):
    """The cells with a self-check, by exercise."""
    return {found[1]: cell for cell in cells if (found := re.search(r'lessons.check\("(\w+)"', cell.source))}


def assert_shows(cells, expected):
    for source, *phrases in expected:
        (cell,) = (cell for cell in cells if source in cell.source)
        assert [phrase for phrase in phrases if phrase not in cell.text] == [], cell.text
        assert not cell.picture or cell.picture.has_data()


def exercises_of(name):
    return questions.exercises_of(int(name.partition("_")[0]))


def long_if_numbered(names, *numbers):
    return [pytest.param(name, marks=pytest.mark.long) if name.startswith(numbers) else name for name in names]


def test_no_notebook_is_left_out():
    tested = [*OTHERS, *(f"lessons/{name}" for name in LESSONS), *(f"solutions/{name}" for name in SOLUTIONS)]
    found = [path.relative_to(EXAMPLES).with_suffix("") for path in EXAMPLES.rglob("*.ipynb")]
    assert sorted(tested) == sorted(path.as_posix() for path in found if ".ipynb_checkpoints" not in path.parts)


@pytest.mark.parametrize("name", long_if_numbered(LESSONS, "10"))
def test_a_lesson_shows_its_figures_and_asks_for_every_answer(name, run):
    cells = run(f"lessons/{name}")
    assert_shows(cells, LESSONS[name])
    assert list(checks(cells)) == exercises_of(name)
    assert all(cell.source.endswith(', "...")') for cell in checks(cells).values())  # 33% needs the quotes.
    assert all("in place of the three dots" in cell.text and not cell.value for cell in checks(cells).values())
    assert (cells[-1].source, cells[-1].value.code) == ('lessons.hand_in("...")', "")


@pytest.mark.parametrize("name", long_if_numbered(SOLUTIONS, "5_", "10"))
def test_a_solution_shows_its_figures_and_every_answer_is_right(name, run):
    cells, (answers, *expected) = run(f"solutions/{name}"), SOLUTIONS[name]
    assert_shows(cells, expected)
    assert list(checks(cells)) == exercises_of(name)
    for (exercise, cell), answer in zip(checks(cells).items(), answers, strict=True):
        assert repr(lessons.check(exercise, cell.value)).startswith("✓ Right"), exercise
        assert float(Fraction(cell.value)) == pytest.approx(answer, rel=1e-3), exercise


def test_the_statistics_lessons_state_what_scipy_finds(run):
    one = fk.turn_distribution("medium")
    turn, best = (stats.rv_discrete(values=([*d], [*d.values()])) for d in (one, fk.turn_distribution("optimal")))
    ten = reduce(signal.fftconvolve, [turn.pmf(np.arange(0, max(one) + 1, 50))] * 10)
    gamble, test = (
        stats.rv_discrete(values=([0, 350, 400], [4 / 6, 1 / 6, 1 / 6])),
        stats.chisquare(questions.SAMPLE_COUNTS),
    )
    loaded = stats.multinomial(90, np.array([1, 1, 1, 1, 1, 2]) / 7, seed=1).rvs(200_000)
    p_values, gap = stats.chisquare(loaded, axis=1).pvalue, best.mean() - turn.mean()
    stated = {
        "7_given_that": [
            f"bring {stats.binom.mean(200, 5 / 216):.1f} ",
            f"about {stats.binom.sf(5, 200, 5 / 216):.0%}",
        ],
        "8_ten_turns_make_a_bell": [
            f"mean {turn.mean():.1f} and SD {turn.std():.0f}",
            f"the mean is {gamble.mean():.0f}",
            f"average {10 * turn.mean():,.0f}",
            f"a total is {550 * 10**0.5:,.0f}",
            f"of ten turns is {turn.std() / 10**0.5:.0f}",
            f"puts {stats.norm.sf(9000, 10 * turn.mean(), turn.std() * 10**0.5):.1%}",
            f"is {ten[9000 // 50 :].sum():.1%}",
            f"averages {gap:.0f} points",
            f"about {round((2 * turn.std() / round(gap)) ** 2, -1):.0f} turns",
        ],
        "9_is_this_die_fair": [
            f"that {round(10_000 * test.pvalue, -1):.0f} of 10,000",
            f"the power is {round((p_values < 0.05).mean(), 1):.0%}",
            f"to under {np.ceil(10 * (p_values < 0.01).mean()) / 10:.0%}",
        ],
    }
    for name, phrases in stated.items():
        text = "".join((EXAMPLES / kind / f"{name}.ipynb").read_text("utf-8") for kind in ("lessons", "solutions"))
        assert [phrase for phrase in phrases if phrase not in text] == []
    assert all(map(lessons.check, ("8a", "9b", "9e"), (gamble.std(), test.statistic, stats.binom.sf(0, 5, 0.05))))
    cells = {cell.source.split()[0]: cell for cell in run("lessons/9_is_this_die_fair")}
    for letter, faces in lessons.mystery_dice("...").items():
        test = stats.chisquare(np.bincount(faces, minlength=7)[1:])
        assert f"{letter}: {test.statistic:.1f}" in cells["def"].text
        assert float(re.search(f"{letter}: p = (\\S+)", cells["for"].text)[1]) == pytest.approx(test.pvalue, abs=0.04)
    x, y = cells["fair"].picture.lines[0].get_data()
    assert y == pytest.approx(stats.chi2.pdf(x, 5) * 2 / 3)


@pytest.mark.parametrize("name", OTHERS)
def test_the_other_notebooks_show_their_widget(name, run):
    assert_shows(run(name), OTHERS[name])


def test_live_odds_follow_the_game_and_start_afresh_with_the_next(run):
    game, chart = run("live_odds")[0].value.children
    opening = chart.value
    assert "best play: 55%" in opening
    for _ in range(2):
        play_out(game)
        assert f"best play: {game.win_chance:.0%}" in chart.value != opening
        game.new_game()
        assert chart.value == opening
