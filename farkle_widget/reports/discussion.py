"""What a class can talk about: luck against skill, its habits, and the throws on which it disagreed."""

from collections.abc import Mapping, Sequence

from ..coach.class_decisions import Judged, Split, position, splits
from ..coach.hints import action_in_words, cost_in_words, hardly_matters, hint
from ..coach.mistake_kinds import habits
from ..engine.state import Move
from ..solver.advice import move_values
from .charts import scatter_plot
from .markup import Html, dice_row, join, note, table, tag

MOST_THROWS, MOST_MOVES = 3, 4


def luck_against_skill(games: Mapping[str, Judged], names: bool, missing: int) -> Html:
    dots = [(name if names else "", game.luck, -game.loss) for name, game in games.items()]
    lucks, losses = [game.luck for game in games.values()], [game.loss for game in games.values()]
    description = (
        f"Luck ran from {min(lucks):,.0f} to {max(lucks):,.0f} points, "
        f"and mistakes cost from {min(losses):,.0f} to {max(losses):,.0f}."
    )
    key = tag("span", "↑ fewer points lost to mistakes · → luckier dice")
    unknown = note(f"{missing} without a saved game {'is' if missing == 1 else 'are'} left out.") if missing else ""
    return join(scatter_plot("Luck against skill, in points", description, dots, key), unknown)


def common_mistakes(games: Sequence[Judged]) -> Html:
    if not (found := habits(game.decisions for game in games)):
        return note("No mistakes: every move was the best one, or as good as.")
    rows = [[kind, students, times, f"{loss / times:,.0f}"] for kind, students, times, loss in found]
    return table("Commonest mistakes", ["Mistake", "Students", "Times", "Mean cost"], rows)


def throws_that_split(games: Sequence[Judged], hidden: bool) -> Html:
    if not (found := splits(games)[:MOST_THROWS]):
        return note("No throw has split the class yet.")
    caution = tag("small", "Hidden while anyone may still be playing. Press to show.")
    heading = tag("summary", tag("b", "The throws that split the class"), caution if hidden else "")
    cards = tag("div", *map(throw_card, found), class_="fk-splits")
    return tag("details", heading, cards, class_="fk-throws", data_key="throws", **{} if hidden else {"open": ""})


def throw_card(split: Split) -> Html:
    state, best = split.example.state, Move(*split.example.best[:2])
    values, students = move_values(state), sum(count for _, count in split.votes)

    def line(move: Move, count: int) -> Html:
        loss = values[best] - values[move]
        good = hardly_matters(loss, solo=True)
        cost = "✓ best" if not loss else "✓ as good" if good else f"−{cost_in_words(loss, solo=True)}"
        return tag(
            "li",
            tag("b", count),
            tag("span", "keep ", dice_row(move.keep, ()), " ", action_in_words(state, move)),
            tag("span", cost, class_="fk-answer fk-good" if good else "fk-answer"),
            style=f"--fk-share:{count / students:.0%}",
        )

    others = sum(count for _, count in split.votes[MOST_MOVES:])
    facts = {
        "first throw": not state.turn_points,
        f"{state.turn_points:,} at stake": state.turn_points,
        f"needs {state.least_bank:,} to open": state.least_bank,
        f"{students} students": True,
    }
    return tag(
        "div",
        tag("p", tag("b", f"Turn {state.round}"), *(f" · {fact}" for fact, applies in facts.items() if applies)),
        dice_row(sorted(state.dice), ()),
        tag(
            "ul",
            *(line(*vote) for vote in split.votes[:MOST_MOVES]),
            tag("li", tag("b", others), tag("span", "something else")) if others else "",
        ),
        tag("details", tag("summary", "Show the best move"), tag("p", hint(state, best)), data_key=position(state)),
        class_="fk-decision fk-split",
    )
