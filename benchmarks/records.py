"""Saving to a file that holds a school year of Daily games, for one class and for ten."""

import tempfile
import tracemalloc
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from common import seconds

import numpy as np
from farkle_widget.records.keeper import Keeper

from farkle_widget.records import storage
from farkle_widget.records.format import Records, empty_document, file_records
from farkle_widget.records.updates import farkle

SCHOOL_DAYS = 190


def write_year(path: Path, students: int) -> None:
    result = {"starts": 1, "first": 5400, "attempt": 1, "hints": 0, "coach": 0, "best": 5400}
    year = {str(date(2026, 9, 1) + timedelta(day)): result for day in range(SCHOOL_DAYS)}
    document = empty_document()
    for student in range(students):
        file_records(document, f"Student {student}", Records(seeds=year))
    storage.replace(path, document)


if __name__ == "__main__":
    figures = []
    for students in 30, 300:
        with tempfile.TemporaryDirectory() as folder:
            write_year(path := Path(folder) / "records.json", students)
            save = partial(Keeper(path, "Student 7").apply, [farkle])
            took = median(seconds(save) for _ in range(15))
            tracemalloc.start()
            save()
            memory = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            figures.append((took, memory))
            print(f"{students} students, {path.stat().st_size / 1e6:.1f} MB: {1000 * took:.0f} ms and {memory:.0f} MB")
    print("ten times the students: {:.1f} x the time, {:.1f} x the memory".format(*np.divide(figures[1], figures[0])))
