"""The Julia set follows a point that is dragged on the map."""

import tomllib

import pytest
import remote
from measures import colours, share_unlike
from pytest import approx


def constant(status):
    return complex(*map(float, status["view"]["julia"] or ("nan", "nan")))


def test_a_drag_is_followed_undone_and_filmed(open_window, fresh_render, mandelscope, tmp_path):
    window = open_window(size="640x480")
    home = window.status()["view"]
    window.keys("shift+j")
    x, y = window.find("Julia map")
    pixel = 2.5 / window.status()["widgets"]["Julia map"][3]
    window.point_at((x, y))
    window.xdotool("mousedown", remote.LEFT)
    path = [(0, 0), (0, -20), (30, -20), (60, -20), (60, -70)]
    for right, down in path:
        window.point_at((x + right, y + down))
        wanted = complex(-0.75 + right * pixel, -down * pixel)
        window.done(lambda s: constant(s) == approx(wanted, abs=pixel))
    window.xdotool("mouseup", remote.LEFT)
    last = window.done(lambda s: s["settled"])
    assert share_unlike(window.picture(), fresh_render(last)) == 0

    window.keys("shift+Left")
    window.wait(lambda s: constant(s) == approx(constant(last) - pixel, abs=pixel / 10))
    window.keys("ctrl+z", "ctrl+z")
    window.done(lambda s: s["view"] == home)

    window.click("Film the dragged path")
    window.wait(lambda s: s.get("timeline", {}).get("stops") == 4)
    window.command("Save film")
    window.type("path.film.toml")
    window.done(lambda s: not s["dialog"])
    stops = tomllib.loads((tmp_path / "path.film.toml").read_text())["stop"]
    assert stops[2]["seconds"] == approx(3 * stops[1]["seconds"], rel=0.01)
    video = mandelscope("video", "--film", "path.film.toml", "--device=cpu", "--size=16x10", "--range=0:0.1",
                        "-o", "-", text=False).stdout
    assert video.count(b"FRAME\n") == 6


@pytest.mark.parametrize("formula", ["burning-ship", "z^3 - z + c"])
def test_any_formula_has_a_map(open_window, formula):
    window = open_window("--formula", formula, size="640x480")
    window.click("tab Julia")
    x, y, width, height = window.done(lambda s: "Julia map" in s["widgets"])["widgets"]["Julia map"]
    assert colours(window.pixels()[y:y + height, x:x + width]) > 100
    window.click("Julia map", across=0.7)
    assert window.done(lambda s: s["view"]["julia"])["view"]["formula"] == formula
    assert colours(window.picture()) > 100
