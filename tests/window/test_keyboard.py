"""No key loses work, and the keyboard reaches everything in any layout."""

import subprocess
from pathlib import Path

import pytest
from measures import radius


def hold(window, *keys):
    """Holds keys for long enough to repeat. A click of an unused button shows when they are handled."""
    window.point_at((310, 100))
    before = window.status()["clicks"]
    window.xdotool("keydown", *keys, "sleep", 1, "keyup", *reversed(keys), "click", 10)
    return window.wait(lambda s: s["clicks"] > before)


def test_no_key_cancels_a_poster_or_quits_past_its_question(open_window):
    window = open_window("--location", "needle", size="800x600")
    window.keys("ctrl+p")
    for side in "Width", "Height":
        window.enter(side, "90000")
    window.click("Save the poster")
    window.type("huge.png")
    window.wait(lambda s: s["exports"] and not s["dialog"])
    window.keys("F1", "Escape", "Escape", "Escape")
    status = hold(window, "Escape")
    assert status["exports"] == 1 and not status["dialog"]
    assert hold(window, "ctrl", "q")["dialog"] == "quit"
    window.keys("ctrl+q", "Escape")
    window.click("Cancel work")
    window.wait(lambda s: not s["exports"])


def test_only_movement_repeats(open_window, environment):
    window = open_window(size="320x240")
    hold(window, "b")
    assert len(list(Path(environment["XDG_CONFIG_HOME"]).rglob("bookmarks/*"))) == 1
    hold(window, "minus")
    window.done(lambda s: radius(s) > 4)


def test_escape_leaves_full_screen(open_window):
    window = open_window("--iterations", 50, "--hide-panel")
    window.keys("F11")
    window.wait(lambda s: s["size"] != [640, 480])
    window.keys("Escape")
    window.done(lambda s: s["size"] == [640, 480])


def test_arrows_choose_in_the_gallery(open_window):
    window = open_window(size="900x600")
    start = window.status()
    window.keys("g")
    window.find("place home")
    window.keys("Right")
    assert window.wait(lambda s: s["focus"] == "place rabbit")["view"] == start["view"]
    window.keys("Return")
    window.done(lambda s: s["view"]["julia"] and not s["dialog"])


def test_the_panel_and_its_cards_work_without_a_mouse(open_window):
    window = open_window("--im", "0.1", "--radius", "1e-3", "--iterations", 5)
    window.keys("F6")
    window.wait(lambda s: s["focus"] == "tab Location")
    for key, reached in ("Down", "Re"), ("Tab", "Im"):
        window.keys(key)
        window.wait(lambda s: s["focus"] == reached)
    window.xdotool("key", "space")
    window.type("0.11")
    window.done(lambda s: s["view"]["im"] == "0.11" and not s["typing"])
    window.keys("F6")
    window.wait(lambda s: s["focus"] == "Make it automatic")
    window.keys("Return")
    window.done(lambda s: s["view"]["iterations"] is None)
    window.keys("Up")
    window.done(lambda s: s["view"]["im"] != "0.11" and not s["focus"])


@pytest.mark.needs("setxkbmap")
@pytest.mark.parametrize("layout", ["ru", "fr"])
def test_shortcuts_work_in_other_layouts(open_window, environment, layout):
    codes = {"c": 54, "i": 31, "h": 43, "3": 12}
    subprocess.run(["setxkbmap", layout], env=environment, check=True)
    try:
        window = open_window("--radius", "0.5", "--iterations", 100, "--palette", "harbour", "--hide-panel", size="320x240")
        window.keys(str(codes["c"]))
        second = window.done(lambda s: s["colouring"]["palette"] != "harbour")["colouring"]["palette"]
        window.keys(str(codes["3"]), str(codes["i"]))
        window.done(lambda s: s["colouring"]["palette"] != second and s["limit"] == 200)
        window.keys(str(codes["h"]))
        window.done(lambda s: radius(s) == 1.25)
    finally:
        subprocess.run(["setxkbmap", "us"], env=environment, check=True)
