"""The commands, short of a browser. Nothing here starts a server."""

import os
import socket
import sys
from pathlib import Path
from unittest import mock

import pytest
from helpers import PROJECT

from farkle_widget import cli
from farkle_widget.engine.dice import today
from farkle_widget.lite import site


@pytest.fixture
def voila(monkeypatch):
    """Stands in for voila, and for the computer's networks."""
    monkeypatch.setitem(sys.modules, "voila.app", app := mock.Mock())
    monkeypatch.setattr(cli, "require", mock.Mock())
    monkeypatch.setattr(cli, "check_port", mock.Mock())
    monkeypatch.setattr("jupyter_client.localinterfaces.public_ips", lambda: ["192.0.2.7"])
    with mock.patch.dict(os.environ):
        yield app.main


def refusal(*words):
    with pytest.raises(SystemExit) as stop:
        cli.main(list(words))
    return str(stop.value)


def test_a_class_stays_on_this_computer_unless_it_is_shared(voila, capsys):
    cli.main(["class"])
    assert {"--Voila.ip=127.0.0.1", "--MappingKernelManager.cull_idle_timeout=1800"} < set(voila.call_args[0][0])
    assert f"http://127.0.0.1:8866/?seed={today()}&projector=1" in capsys.readouterr().out
    cli.main(["class", "--share", "--seed", "Zoë & co", "--port", "9000"])
    assert "--Voila.ip=0.0.0.0" in voila.call_args[0][0]
    assert "Students:   http://192.0.2.7:9000/?seed=Zo%C3%AB+%26+co\n" in capsys.readouterr().out


def test_play_opens_the_browser(voila):
    cli.main(["play"])
    assert {"--Voila.ip=127.0.0.1", "--Voila.open_browser=True"} < set(voila.call_args[0][0])


def test_mistakes_are_named_before_anything_is_served(voila):
    assert "no folder" in refusal("class", "nowhere")
    assert "year first" in refusal("class", "--seed", "1/2/2026")
    assert not voila.called


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ValueError, match="--port"):
        cli.check_port(*taken.getsockname())


@pytest.mark.parametrize(("command", "extra"), [("play", "play"), ("class", "classroom"), ("site", "site")])
def test_a_missing_extra_is_named_with_its_command(command, extra, monkeypatch):
    monkeypatch.setattr(cli.importlib.util, "find_spec", lambda _: None)
    monkeypatch.setattr(sys, "version_info", (3, 11))
    assert refusal(command, ".").endswith(f'-m pip install "farkle-widget[{extra}]"')


def test_lessons_are_copied_without_solutions_and_nothing_is_overwritten(capsys):
    cli.main(["lessons", "my maths"])
    lessons = sorted(path.name for path in PROJECT.glob("examples/lessons/*.ipynb"))
    assert sorted(path.name for path in Path("my maths").iterdir()) == lessons
    (edited := Path("my maths", lessons[0])).write_text("my work")
    cli.main(["lessons", "my maths", "--solutions"])
    assert edited.read_text() == "my work"
    assert Path("my maths/solutions/entries/Steady.py").exists()
    assert f"{lessons[0]} was there already" in capsys.readouterr().out
    assert "farkle:" in refusal("lessons", str(edited))


def test_a_site_replaces_only_an_earlier_site(monkeypatch):
    monkeypatch.setattr(site, "jupyter_lite_build", lambda source, built: built.mkdir())
    monkeypatch.setattr(site, "FROM_THE_SITE", ["farkle_widget"])
    Path("index.html").write_text("my page")
    with pytest.raises(ValueError, match=r"its own index\.html"):
        site.build_site(Path(), None)
    assert Path("index.html").read_text() == "my page"
    Path("pages").mkdir()
    Path("pages/README.md").write_text("mine")
    for _ in range(2):
        site.build_site(Path("pages"), None)
    assert Path("pages/README.md").read_text() == "mine"
    assert Path("pages/index.html").read_text(encoding="utf-8").count("notebooks/index.html?path=") == 6
