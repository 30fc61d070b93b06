"""Choosing named formulas and hybrids, and stretch."""

import json
from pathlib import Path

from measures import point, radius, share_unlike
from pytest import approx


def formula_is(text):
    return lambda status: status["view"]["formula"] == text


def test_the_picker_shows_each_whole_set_and_undo_goes_back(open_window, fresh_render):
    window = open_window("--location", "needle", "--palette", "harbour", size="900x600")
    start = window.status()
    window.keys("o")
    window.click("Powers and folds")
    window.wait(lambda s: "formula tricorn thumbnail" in s["widgets"])
    window.click("formula burning-ship")
    ship = window.done(formula_is("burning-ship"))
    assert float(ship["view"]["im"]) < -0.3 and radius(ship) > 1 and "status formula" in ship["widgets"]
    window.click("Power", "Power/3")
    window.done(formula_is("burning-ship^3"))
    window.keys("Escape", "Tab")
    cubic = window.done(lambda s: "status" not in s["widgets"])
    assert share_unlike(window.pixels(), fresh_render(cubic)) == 0
    window.keys("ctrl+z", "ctrl+z")
    assert window.done(formula_is("mandelbrot"))["view"] == start["view"]


def test_a_hybrid_is_made_by_clicks_or_by_typing(open_window):
    window = open_window("--formula", "tricorn", "--radius", "0.5", size="900x700")
    window.keys("o")
    window.click("Keep the place", "Powers and folds")
    window.xdotool("keydown", "shift")
    window.click("formula celtic")
    window.xdotool("keyup", "shift")
    window.done(formula_is("tricorn, celtic"))
    window.enter("Formula text", "tricorn, absx cube add")
    window.wait(lambda s: any("phase 2, word 2" in name for name in s["widgets"]))
    window.enter("Formula text", "tricorn, absx sqr add")
    assert radius(window.done(formula_is("tricorn, absx sqr add"))) == 0.5


def test_gestures_follow_a_stretch_and_the_window_reopens_with_it(open_window, fresh_render):
    window = open_window("--formula", "celtic", size="800x720")
    window.enter("Stretch", "2")
    window.enter("Stretch angle", "30")
    window.keys("Tab")
    before = window.done(lambda s: s["view"]["stretch"] == [2, 30] and "status" not in s["widgets"])
    window.point_at((500, 200))
    window.xdotool("click", 4)
    after = window.done(lambda s: radius(s) < radius(before))
    assert point(after, (500, 200)) == approx(point(before, (500, 200)))
    assert share_unlike(window.pixels(), fresh_render(after)) == 0
    assert window.quit() == 0

    window = open_window(size="800x600")
    assert window.status()["view"] == after["view"]
    window.keys("shift+k")
    window.done(lambda s: s["view"]["stretch"] == [1, 0])


def test_one_key_unskews(open_window):
    window = open_window("--location", "ferns", "--stretch", "1,0", size="320x240")
    window.keys("k")
    factor, angle = window.wait(lambda s: s["view"]["stretch"][0] != 1)["view"]["stretch"]
    # The finder of this place gave it these values, with Fraktaler 3.
    assert factor == approx(2.2728, rel=0.02) and angle % 180 == approx(125.2, abs=1)


def test_newton_zoom_finds_a_small_ship_and_forgets_it_in_another_formula(open_window):
    window = open_window("--formula", "burning-ship", "--re", "-1.75", "--im", 0, "--radius", 0.2,
                         size="900x600")
    window.point_at_middle()
    window.keys("m")
    assert window.wait(lambda s: "card minibrot" in s["widgets"])["minibrot"]["period"] == 3
    window.keys("o")
    window.click("Keep the place", "Powers and folds", "formula celtic")
    window.done(lambda s: formula_is("celtic")(s) and "card minibrot" not in s["widgets"])
    window.keys("ctrl+z", "Return")
    there = window.done(lambda s: radius(s) < 0.1)
    assert there["view"]["formula"] == "burning-ship" and there["view"]["re"].startswith("-1.7548776")


def test_julia_sets_home_and_bookmarks_keep_the_formula(open_window, environment):
    window = open_window("--formula", "buffalo^3", "--hide-panel")
    whole = window.status()["view"]
    window.keys("j")
    window.wait(lambda s: s.get("julia_preview", {}).get("view", {}).get("formula") == "buffalo^3")
    window.keys("Return", "b")
    assert window.done(lambda s: s["view"]["julia"])["view"]["formula"] == "buffalo^3"
    (file,) = (Path(environment["XDG_CONFIG_HOME"]) / "mandelscope" / "bookmarks").iterdir()
    assert json.loads(file.read_text())["name"].startswith("Buffalo, power 3, Julia")
    window.keys("Home")
    assert window.done(lambda s: not s["view"]["julia"])["view"] == whole
