"""The frame around the picture: its layout, themes, hints and list of work."""

import json
import shutil
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from measures import middle, share_unlike
from PIL import Image

RELEASES = Path(__file__).parents[1] / "io/releases"
TABS = "Location", "Formula", "Colour", "Julia", "Devices", "Files"


def overlap(a, b):
    return all(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) > 1 for i in (0, 1))


@pytest.mark.parametrize("size, scale", [("800x600", 1), ("1280x720", 2)])
def test_no_control_covers_the_picture_or_another_control(open_window, size, scale):
    window = open_window("--scale", scale, size=size)
    for number, tab in enumerate(TABS, 1):
        window.keys(f"ctrl+{number}")
        status = window.wait(lambda s: s["last_command"] == f"Show tab: {tab}" and s["idle"])
        assert status["widgets"]["toolbar/Open"][3] == 30 * scale
        controls = {name: rect for name, rect in status["widgets"].items() if not name.endswith(("thumbnail", "tooltip"))}
        width = int(size.split("x")[0])
        # A control that is half scrolled away reaches under the status bar.
        in_panel = {name: rect for name, rect in controls.items() if not name.startswith("status")}
        assert [name for name, rect in controls.items()
                if overlap(rect, status["rect"]) or rect[0] + rect[2] > width] == []
        assert [(a, b) for a, b in combinations(in_panel, 2) if overlap(in_panel[a], in_panel[b])] == []


def test_what_is_saved_is_what_is_seen_at_any_width_of_the_panel(open_window, tmp_path):
    window = open_window("--iterations", 100, size="800x400")
    x, y = window.find("panel edge")
    window.drag((x, y), (x + 64, y))
    wider = window.done(lambda s: s["rect"][0] == 400)
    assert wider["view"]["re"] == "-0.75"
    seen = window.picture()
    window.keys("ctrl+s")
    window.type("seen.jpg")
    window.wait(lambda s: s["notices"] and not s["dialog"])
    window.keys("ctrl+s")
    window.type("seen.tif")
    window.wait(lambda s: "seen.tif" in str(s["notices"]))
    assert Image.open(tmp_path / "seen.jpg").size == tuple(wider["size"])
    assert share_unlike(np.asarray(Image.open(tmp_path / "seen.tif").convert("RGB"), int), seen) == 0
    window.keys("F9")
    window.done(lambda s: s["size"][0] == 800 and "toolbar/Open" in s["widgets"])
    window.keys("F9")
    window.done(lambda s: s["rect"] == wider["rect"])


def test_a_chosen_theme_is_kept_and_one_from_an_option_is_not(open_window):
    def is_light(window):
        return window.pixels()[1, 1].min() > 200

    window = open_window("--theme", "light", size="320x240")
    assert is_light(window) and window.quit() == 0
    window = open_window(size="320x240")
    assert not is_light(window)
    window.command("light theme")
    window.wait(lambda _: is_light(window))
    assert window.quit() == 0
    assert is_light(open_window(size="320x240"))


def test_three_hints_go_away_as_they_are_used(open_window):
    def hints(status):
        return {name for name in status["widgets"] if name.startswith("hint ")}

    window = open_window("--iterations", 50, size="800x600", hints=True)
    start = window.status()
    assert hints(start) == {"hint move", "hint explore", "hint palette"}
    assert not any(overlap(start["widgets"][a], start["widgets"][b]) for a, b in combinations(hints(start), 2))
    window.point_at(middle(start))
    window.wheel(1)
    window.wait(lambda s: hints(s) == {"hint explore", "hint palette"})
    window.keys("g", "g")
    window.wait(lambda s: hints(s) == {"hint palette"})
    assert window.quit() == 0
    window = open_window(size="800x600", hints=True)
    assert hints(window.status()) == {"hint palette"}
    window.command("Carry on")
    assert not hints(window.done())


def test_work_is_listed_cancelled_and_leads_to_its_file(open_window, environment, tmp_path):
    (tmp_path / "xdg-open").write_text('#!/bin/sh\necho "$1" >>opened\n')
    (tmp_path / "xdg-open").chmod(0o755)
    environment["PATH"] = f"{tmp_path}:{environment['PATH']}"
    window = open_window("--iterations", 50, size="800x600")
    for name, side in ("small.png", 20), ("huge.png", 90000):
        window.keys("ctrl+p")
        window.enter("Width", str(side))
        window.enter("Height", str(side))
        window.click("Save the poster")
        window.type(name)
        window.wait(lambda s: not s["dialog"])
    window.wait(lambda s: s["work"] == ["huge.png"])
    window.click("status work", "Cancel huge.png")
    window.wait(lambda s: not s["work"])
    opened = tmp_path / "opened"
    for button, path in ("Show small.png", tmp_path / "small.png"), ("Folder of small.png", tmp_path):
        window.click(button)
        window.wait(lambda _: opened.exists() and opened.read_text().endswith(f"{path}\n"))


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_the_settings_of_a_release_open(open_window, settings, release):
    settings.parent.mkdir(parents=True)
    shutil.copy(RELEASES / release / "settings.json", settings)
    window = open_window(size=None)
    status = window.status()
    assert window.pixels().shape[:2] == (700, 900) and not status["notices"]
    assert status["view"]["radius"] == {"0.1": "0.002", "0.2": "0.05"}[release]
    assert window.quit() == 0
    assert json.loads(settings.read_text())["format"] == 3


def test_settings_that_cannot_be_written_are_said_to_be_lost(open_window, settings):
    settings.parent.parent.mkdir(parents=True, exist_ok=True)
    settings.parent.write_text("A file is in the way, which stops even root.")
    window = open_window(size="640x480", hints=True)
    window.keys("plus")
    (notice,) = window.wait(lambda s: s["notices"])["notices"]
    assert "will be lost" in notice and "filesystem error" not in notice
