"""Finding the notebook's folder, which in most hosts is not reliably the working directory."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from ..inputs import show

FileName = str | os.PathLike[str]

DEFAULT_FILE = "farkle_records.json"


def candidate_folders() -> Iterator[Path]:
    marimo, ipython = sys.modules.get("marimo"), sys.modules.get("IPython")
    if marimo and marimo.running_in_notebook() and (folder := marimo.notebook_dir()):
        yield Path(folder)
    shell = ipython.get_ipython() if ipython else None
    names = shell.user_ns if shell else {}
    for notebook in names.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME"):  # VS Code; Lab and Notebook
        if isinstance(notebook, str):
            yield Path(notebook).parent
    yield from map(Path, names.get("_dh", [])[:1])  # where the kernel started, for voila


def notebook_folder() -> Path:
    return (
        next((folder for folder in candidate_folders() if folder.is_absolute() and folder.is_dir()), None) or Path.cwd()
    )


def locate(records: object) -> Path:
    """Symbolic links are followed, so that replacing the file does not replace the link."""
    if not isinstance(records, str | os.PathLike) or not str(records).strip() or "\0" in str(records):
        raise ValueError(f'records must be a file name such as "{DEFAULT_FILE}", not {show(records)}.')
    path = Path(os.path.realpath(notebook_folder() / os.path.expanduser(records)))  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, this never raises
        raise ValueError(f"records must name a file, but {path} is a folder. Try {str(path / DEFAULT_FILE)!r}.")
    return path
