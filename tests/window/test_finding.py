import json
import subprocess
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from measures import ENDLESS, colours, middle, point, radius, share_unlike
from pytest import approx


def test_a_click_finds_a_minibrot_and_flies_to_it(open_window):
    window = open_window("--re", "-1.75", "--radius", "0.2", size="800x600")
    window.click("Find a minibrot")
    window.point_at(middle(window.status(), 10, -10))
    window.xdotool("click", 1)
    found = window.wait(lambda s: "minibrot" in s)["minibrot"]
    c = Fraction(found["re"])
    assert found["period"] == 3 and abs((c * c + c) ** 2 + c) < Fraction(10) ** -50
    window.click("Half way")
    half = window.done(lambda s: radius(s) < 0.2)
    window.click("Fly there")
    there = window.done(lambda s: radius(s) < radius(half))
    assert there["view"]["re"] == found["re"]
    assert radius(half) ** 2 == approx(0.2 * radius(there), rel=0.01)
    assert window.pixels()[middle(there)[::-1]].sum() < 60


@pytest.mark.parametrize("place, period", [("cubic-sum-minibrot", 404), ("nova-minibrot", 185),
                                           ("magnet-minibrot", 185)])
def test_m_finds_a_minibrot_below_1e_100_in_a_typed_formula(mandelscope, open_window, place, period):
    known = tomllib.loads(mandelscope("convert", "--location", place).stdout)["view"]
    # The window starts thirty decades short of the minibrot, where it is the one of the lowest period.
    window = open_window("--formula", known["formula"], "--re", known["re"][:84], "--im", known["im"][:84],
                         "--radius", "1e-80", "--hide-panel", size="480x360")
    window.point_at_middle()
    window.keys("m")
    found = window.wait(lambda s: "card minibrot" in s["widgets"])["minibrot"]
    assert found["period"] == period
    assert abs(Fraction(found["re"]) - Fraction(known["re"])) < Fraction(10) ** -120


def test_a_bulb_gives_its_period_and_centre(open_window):
    window = open_window("--re", "-0.1", "--im", "0.7", "--radius", "0.3", size="800x600")
    window.point_at(middle(window.status(), 0, -10))
    window.keys("m")
    found = window.wait(lambda s: "card minibrot" in s["widgets"])["minibrot"]
    assert found["period"] == 3
    assert complex(float(found["re"]), float(found["im"])) == approx(-0.1225611668766536 + 0.7448617666197442j)


def test_the_inspector_gives_a_count_or_a_period_and_draws_the_orbit(open_window):
    window = open_window("--re", "-0.5", size="1000x664")
    start, before = window.status(), window.picture()
    window.click("toolbar/Inspect")
    for pixel, count, period in (middle(start, 90, -180), -1, 3), (middle(start, 240, -1), 8, 0):
        window.point_at(pixel)
        c = point(start, (pixel[0] + 0.5, pixel[1] + 0.5))
        seen = window.done(lambda s: "inspected" in s and complex(
            float(s["inspected"]["re"]), float(s["inspected"]["im"])) == approx(c))["inspected"]
        assert (seen["count"], seen["period"]) == (count, period)
        assert share_unlike(window.picture(), before) > 0.001
    window.click("Axes")
    window.keys("Escape")
    window.done(lambda s: "inspected" not in s)
    assert share_unlike(window.picture(), before) > 0.001
    window.keys("shift+n")
    window.done()
    assert share_unlike(window.picture(), before) == 0


def test_a_julia_set_and_a_mirrored_view_say_so_and_lead_back(open_window):
    window = open_window("--julia", "-0.8,0.156", "--reflect", size="800x720")
    assert {"status julia", "status reflected"} <= set(window.status()["widgets"])
    window.click("Reflect")
    window.done(lambda s: not s["view"]["reflected"])
    window.click("status julia", "Leave the Julia set")
    assert window.done(lambda s: not s["view"]["julia"])["view"]["im"] == "0.156"


def test_a_place_s_limit_follows_a_zoom_and_a_typed_one_offers_to(open_window):
    window = open_window()
    window.click("suggestion seahorse-1e4")
    window.done(lambda s: s["view"]["iterations"] == 1500)
    window.enter("Zoom", "1e8")
    assert window.done(lambda s: radius(s) < 1e-7 and s["limit"] > 1500)["view"]["iterations"] is None
    window.enter("Iterations", "1200")
    window.keys("plus")
    assert window.done(lambda s: "card starved" in s["widgets"])["limit"] == 1200
    window.click("Make it automatic")
    window.done(lambda s: s["view"]["iterations"] is None and "card starved" not in s["widgets"])


def test_a_long_search_shows_progress_and_can_be_cancelled(open_window):
    window = open_window("--re", "-0.1", "--im", "0", "--radius", "1e-5", "--iterations", 10**12)
    window.point_at((500, 200))
    window.keys("m")
    window.click("Cancel work")
    assert "minibrot" not in window.wait(lambda s: not s["searching"])


def test_the_julia_preview_follows_the_pointer_and_opens_to_any_depth(open_window, fresh_render):
    window = open_window("--hide-panel")
    home = window.status()
    window.keys("j")
    for pixel in (300, 200), (440, 100):
        window.point_at(pixel)
        window.wait(lambda s: s["julia_preview"]["done"] and complex(
            *map(float, s["julia_preview"]["view"]["julia"])) == approx(point(home, pixel)))
    x, y, width, height = window.status()["julia_preview"]["rect"]
    assert colours(window.pixels()[y:y + height, x:x + width]) > 50
    window.xdotool("click", 1)
    julia = window.done(lambda s: s["view"]["julia"])
    assert share_unlike(window.pixels(), fresh_render(julia)) == 0
    window.keys("j")
    assert window.done()["view"] == home["view"]
    window.kill()

    # i is on the Julia set of i.
    window = open_window("--julia", "0,1", "--re", 0, "--im", 1, "--radius", "1e-60", "--hide-panel")
    assert colours(window.pixels()) > 100 and window.status()["scenery"] in ("detail", "sparse")


@pytest.mark.parametrize("scenery, card, fields", [
    ("inside", "inside", {"Re": "-0.1", "Radius": "0.01"}),
    ("empty", "empty", {"Re": "5", "Radius": "0.01"}),
    ("out of iterations", "limit", {"Im": "0.1", "Radius": "1e-3", "Iterations": "5"})])
def test_a_featureless_view_says_why_and_leads_back(open_window, scenery, card, fields):
    window = open_window()
    for name, text in fields.items():
        window.enter(name, text)
    window.done(lambda s: s["scenery"] == scenery and f"card {card}" in s["widgets"])
    window.keys("u")
    window.done(lambda s: s["scenery"] == "detail")


def test_a_view_that_takes_long_says_so(open_window):
    window = open_window(*ENDLESS, "--iterations", 10**12, wait=False)
    window.wait(lambda s: "card computing" in s["widgets"])
    window.keys("u")
    window.done(lambda s: s["scenery"] == "detail")


def test_bookmarks_reach_the_disk_at_once_with_colours_and_limit(open_window, environment):
    window = open_window("--location", "needle", size="800x600")
    kept = window.status()
    window.keys("b")
    window.kill()
    folder = Path(environment["XDG_CONFIG_HOME"]) / "mandelscope" / "bookmarks"
    (file,) = folder.iterdir()
    assert json.loads(file.read_text())["format"] == 1
    (folder / "0.json").write_text(file.read_text()[:100])

    window = open_window("--location", "home", size="800x600")
    window.keys("g")
    status = window.wait(lambda s: {"bookmark 1 thumbnail", "place home thumbnail"} <= set(s["widgets"]))
    assert "0.json could not be read" in status["notices"][0] and (folder / "0.json").exists()
    window.enter("bookmark 1 name", 'My "100%" ##find')
    assert json.loads(file.read_text())["name"] == 'My "100%" ##find'
    window.click("bookmark 1")
    back = window.done(lambda s: not s["dialog"])
    assert (back["view"], back["colouring"]) == (kept["view"], kept["colouring"])

    window.keys("Escape", "g")
    window.keys("b")
    window.click("bookmark 2 delete")
    window.wait(lambda s: "bookmark 2" not in s["widgets"])
    window.click("bookmark 1 delete")
    window.wait(lambda s: any("others" in notice for notice in s["notices"]))
    assert len(list((folder / "deleted").iterdir())) == 2 and not file.exists()
    while not file.exists():  # The card may still be moving to fit its new text.
        window.click("Undo")
    window.wait(lambda s: not list((folder / "deleted").iterdir()))
    window.click("place rabbit")
    window.done(lambda s: s["view"]["julia"])


def put(window, text):
    subprocess.run(["xclip", "-selection", "clipboard"], input=text.encode(), env=window.environment,
                   check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.mark.needs("xclip")
def test_a_paste_clears_the_last_one_s_refusal(open_window):
    window = open_window()
    for text, cause in ("Dear diary", "no location"), ("-0.75, 0.1, 0.001", "third number"):
        put(window, text)
        window.keys("ctrl+v")
        assert len(window.wait(lambda s: any(cause in notice for notice in s["notices"]))["notices"]) == 1
    put(window, "Re = −0.743 643 887   Im = 0.131 825 904   Zoom = 2×10^2")
    window.click("Paste location")
    status = window.done(lambda s: s["view"]["re"] == "-0.743643887")
    assert not status["notices"] and not status["view"]["reflected"]
    window.keys("ctrl+shift+c")
    line = subprocess.check_output(["xclip", "-o", "-selection", "clipboard"], env=window.environment)
    assert line == b"--re -0.743643887 --im 0.131825904 --radius 0.01"


@pytest.mark.needs("xclip")
def test_copy_and_paste_keep_every_digit(open_window, environment):
    window = open_window("--location", "1e1000", size="320x240")
    deep = window.status()
    window.keys("ctrl+c", "Home")
    text = subprocess.check_output(["xclip", "-o", "-selection", "clipboard"], env=environment, text=True)
    put(window, "Dear diary")
    window.keys("ctrl+v")
    refused = window.wait(lambda s: any("clipboard" in notice for notice in s["notices"]))
    assert radius(refused) > 1
    put(window, text)
    window.keys("ctrl+v")
    assert window.done()["view"] == deep["view"]


def test_the_autopilot_keeps_to_detail(open_window):
    window = open_window(size="320x240")
    window.keys("Tab", "a")
    window.wait(lambda s: radius(s) < 1e-3)
    window.keys("a")
    assert window.done()["scenery"] == "detail"


@pytest.mark.needs("xclip")
def test_a_pasted_line_that_is_not_understood_gets_a_question(open_window):
    window = open_window(size="800x600")
    start = window.status()["view"]
    put(window, "Re: -0.5\nIm: 0.25\nZoom exponent: 5\n")
    window.keys("ctrl+v")
    status = window.wait(lambda s: s["notices"])
    assert "Zoom exponent: 5" in status["notices"][0] and "--re -0.5 --im 0.25" in status["notices"][0]
    assert status["view"] == start
    window.click("Go there")
    window.done(lambda s: s["view"]["im"] == "0.25")
