"""Answers for the class page's leaderboard and projector."""

from ..engine.codes import name_in
from ..engine.dice import Seed, seed_in_words
from ..play.seats import unused_name
from ..records.hand_in import NO_CODES, find_codes, keep_codes, read_text
from ..records.leaderboard import leaderboard
from ..records.store import Store
from ..reports.classroom import DECISION_COLUMNS, ClassResults, decision_rows
from ..reports.export import as_csv
from ..reports.invitation import invitation
from . import messages as ask


def standings(store: Store, seed: Seed, request: ask.GetStandings) -> ask.ClassPanel | None:
    """The projector asks every second, so the files are read only when they have changed."""
    if (version := f"{seed} {request.names} {store.fingerprint()}") == request.seen:
        return None
    results = ClassResults(leaderboard(store, seed))
    parts = results.score_parts(request.names)
    if request.projector:
        parts |= {"link": invitation(request.link)} if request.link else {}
        parts |= results.discussion_parts(request.names)
    return {"version": version, "title": seed_in_words(seed), "parts": {name: str(parts[name]) for name in parts}}


def hand_in(store: Store, seed: Seed, request: ask.HandIn) -> ask.Receipt:
    """A failure is part of the answer, since the next refresh would clear an error."""
    try:
        if not (found := find_codes(read_text(request.text))):
            raise ValueError(NO_CODES)
        before = leaderboard(store, seed)
        if request.namesake:
            names = [entry.name for entry in before.entries]
            found = [handed._replace(name=unused_name(name_in(handed.code), names)) for handed in found]
        board = leaderboard(store, seed, found)
        if added := [handed for handed in board.accepted if handed.line]:
            keep_codes(store, seed, added)
    except (ValueError, OSError) as cause:
        return {"summary": f"Nothing was added. {cause}", "refusals": [], "saved": False}
    refused = [refusal for refusal in board.rejected if refusal.line]
    counts = {"already counted": len(found) - len(added) - len(refused), "not counted": len(refused)}
    summary = ", ".join([f"{len(added)} added", *(f"{count} {what}" for what, count in counts.items() if count)])
    return {
        "summary": f"Counted as {added[0].name}." if request.namesake and added else f"{summary}.",
        "refusals": [
            {"words": str(refusal), "namesake": refusal.code if refusal.code in board.second_games else None}
            for refusal in refused
        ],
        "saved": True,
    }


def download(store: Store, seed: Seed, request: ask.GetCsv) -> ask.Download:
    board = leaderboard(store, seed)
    if request.of == "results":
        return {"csv": ClassResults(board).to_csv()}
    return {"csv": as_csv(DECISION_COLUMNS, decision_rows(board), None)}
