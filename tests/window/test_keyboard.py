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


def start_huge_poster(window):
    window.keys("ctrl+p")
    for side in "Width", "Height":
        window.enter(side, "90000")
    window.click("Save the poster")
    window.type("huge.png")
    window.wait(lambda s: s["exports"] and not s["dialog"])


def test_no_key_cancels_a_poster_or_quits_past_its_question(open_window):
    window = open_window("--location", "needle", size="800x600")
    start_huge_poster(window)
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


def move_focus(window, key, widget):
    """Presses the key until the widget has the focus."""
    for _ in range(60):
        before = window.status()["focus"]
        if before == widget:
            return
        window.keys(key)
        window.wait(lambda s: s["focus"] not in ("", before), 20)
    pytest.fail(f"{key} does not reach {widget}")


def test_a_drop_down_list_and_a_tile_are_chosen_from_by_keys(open_window):
    window = open_window("--iterations", 20)
    window.command("Show tab: Formula")
    window.keys("F6")
    move_focus(window, "Tab", "Powers and folds")
    window.keys("Return")
    move_focus(window, "Tab", "Power")
    window.keys("Return")
    window.wait(lambda s: "Power/4" in s["widgets"])
    move_focus(window, "Down", "Power/4")
    window.keys("Return")
    window.done(lambda s: s["view"]["formula"] == "mandelbrot^4" and "Power/4" not in s["widgets"])
    move_focus(window, "Tab", "formula tricorn")
    window.keys("Return")
    window.done(lambda s: s["view"]["formula"] == "tricorn^4")


def test_an_entry_of_a_file_is_chosen_by_keys(open_window, tmp_path):
    (tmp_path / "a.par").write_text("A { type=mandel center-mag=-1/0/2 }\nB { type=mandel center-mag=0.25/0/2 }\n")
    window = open_window()
    window.keys("ctrl+o")
    window.type("a.par")
    window.done(lambda s: "entry 2" in s["widgets"] and s["view"]["re"] == "-1")
    move_focus(window, "Tab", "entry 2")
    window.keys("Return")
    window.done(lambda s: s["view"]["re"] == "0.25")


@pytest.mark.parametrize("answer, runs", [("Run it", True), ("Do not run it", False)])
def test_the_question_about_a_shader_is_answered_by_keys(open_window, tmp_path, answer, runs):
    (tmp_path / "a.toml").write_text("""format = "mandelscope-location"
        version = 3
        view = {re = "0", im = "0", radius = "2"}
        colouring.shader.source = 'vec3 colour() { return vec3(0, 1, 0); }'""")
    window = open_window("a.toml")
    window.wait(lambda s: answer in s["widgets"])
    move_focus(window, "Tab", answer)
    window.keys("Return")
    assert bool(window.done(lambda s: not s["dialog"])["colouring"]["shader"]) == runs


def test_the_question_before_quitting_is_answered_by_keys(open_window):
    window = open_window("--location", "needle", size="800x600")
    start_huge_poster(window)
    window.keys("ctrl+q")
    move_focus(window, "Tab", "Keep working")
    window.keys("Return")
    assert window.wait(lambda s: not s["dialog"])["exports"] == 1
    window.keys("ctrl+q")
    move_focus(window, "Tab", "Quit anyway")
    window.xdotool("key", "Return")
    assert window.process.wait(60) == 0
