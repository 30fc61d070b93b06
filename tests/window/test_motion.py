import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
import remote
from measures import ENDLESS, point, radius, share_unlike
from pytest import approx


def test_mouse_gestures_hold_the_point_under_the_pointer(open_window):
    window = open_window("--hide-panel")
    home = window.status()
    window.drag((400, 200), (330, 260))
    panned = window.done(lambda s: s["view"] != home["view"])
    assert point(panned, (330, 260)) == approx(point(home, (400, 200)))
    assert panned["reused"]

    window.wheel(4)
    zoomed = window.done(lambda s: radius(s) == approx(radius(home) / 4))
    assert point(zoomed, (330, 260)) == approx(point(home, (400, 200)))

    window.drag((100, 100), (260, 220), holding="shift")
    boxed = window.done(lambda s: radius(s) == approx(radius(zoomed) / 4))
    assert point(boxed, (0, 0)) == approx(point(zoomed, (100, 100)))

    window.drag((520, 240), (320, 40), holding="ctrl")
    turned = window.done(lambda s: s["view"]["rotation"] == -90)
    assert point(turned, (320, 40)) == approx(point(boxed, (520, 240)))

    for button, arrived in ((remote.RIGHT, lambda s: radius(s) < radius(turned) / 2),
                            (remote.MIDDLE, lambda s: radius(s) > radius(turned))):
        window.xdotool("mousedown", button)
        window.wait(arrived)
        window.xdotool("mouseup", button)
        assert point(window.done(), (320, 40)) == approx(point(turned, (320, 40)))


def test_keys_move_and_back_undoes_whole_steps(open_window):
    window = open_window(size="800x464")
    steps = [window.status()]

    def step(action):
        action()
        last = steps[-1]["view"], steps[-1]["colouring"]
        steps.append(window.done(lambda s: (s["view"], s["colouring"]) != last and s["settled"]))

    step(lambda: window.keys("Right"))
    assert point(steps[1], (320, 240)) == approx(point(steps[0], (320 + steps[0]["size"][1] // 10, 240)))
    step(lambda: window.keys("plus"))
    assert radius(steps[2]) == approx(radius(steps[1]) / 2)
    step(lambda: window.keys("bracketright"))
    assert steps[3]["view"]["rotation"] == 15
    step(lambda: window.drag((500, 300), (400, 350)))
    step(lambda: window.keys("c"))
    step(lambda: window.click("toolbar/Whole set"))
    assert steps[-1]["view"] == steps[0]["view"]

    for key, expected in [("ctrl+z", s) for s in steps[-2::-1]] + [("ctrl+y", s) for s in steps[1:]]:
        window.keys(key)
        now = window.status()
        assert (now["view"], now["colouring"]) == (expected["view"], expected["colouring"])


def test_touchpad_scrolling_pans_and_zooms_with_control(open_window):
    window = open_window()
    home = window.status()
    window.click("toolbar/Menus", "menu/Window", "menu/Scrolling pans")
    window.point_at((500, 200))
    window.xdotool("click", remote.WHEEL_UP, "click", remote.WHEEL_LEFT)
    window.done(lambda s: point(s, (526, 226)) == approx(point(home, (500, 200))))
    window.xdotool("keydown", "ctrl", "click", "--repeat", 2, remote.WHEEL_UP, "keyup", "ctrl")
    window.done(lambda s: radius(s) == approx(radius(home) / 2))


@pytest.mark.parametrize("device", ["cpu", "cl:0.0"])
@pytest.mark.parametrize("place, distance", [("elephants", "neighbours"), ("1e84", "analytic")])
def test_reuse_leaves_the_picture_of_a_fresh_render(open_window, fresh_render, device, place, distance):
    colours = "--palette", "ember", "--lighting", 0.5, "--edges", 0.3, "--distance", distance
    window = open_window("--location", place, "--iterations", "auto", "--precision", "f64", *colours,
                         "--hide-panel", size="320x240", device=device, supersample=2)
    start = window.status()
    window.point_at((150, 100))
    window.wheel(2)
    window.drag((100, 100), (163, 71))
    window.drag((200, 60), (181, 149))
    status = window.done(lambda s: s["view"] != start["view"])
    assert status["device"] == device
    fresh = fresh_render(status, *colours, "--supersample", 2)
    assert share_unlike(window.pixels(), fresh) < 0.005


def test_an_endless_picture_comes_coarse_and_stops(open_window):
    window = open_window(*ENDLESS, "--iterations", 10**12, "--hide-panel", wait=False)
    window.wait(lambda s: s["block"] > 1)
    window.keys("Escape")
    stopped = window.wait(lambda s: s["phase"] == "stopped" and s["idle"])
    assert not stopped["done"]
    assert_idle(window)
    window.keys("space")
    window.wait(lambda s: s["phase"] == "computing")
    window.keys("Home")
    assert window.done()["view"]["radius"] == "1.25"


def assert_idle(window):
    def ticks():
        fields = Path(f"/proc/{window.worker}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    for _ in range(30):
        before = ticks(), window.status()["frames"]
        time.sleep(1)
        if before == (ticks(), window.status()["frames"]):
            return
    pytest.fail("the window never came to rest")


def test_resize_fullscreen_minimise_and_rest(open_window, fresh_render):
    window = open_window("--hide-panel")
    window.xdotool("windowsize", window.id, 501, 333)
    status = window.done(lambda s: s["size"] == [501, 333])
    assert share_unlike(window.pixels(), fresh_render(status)) == 0
    window.keys("F11")
    window.done(lambda s: s["size"] == [1920, 1200])
    window.keys("F11")
    window.done(lambda s: s["size"] == [501, 333])
    window.xdotool("windowminimize", "--sync", window.id)
    assert_idle(window)
    window.xdotool("windowactivate", "--sync", window.id)
    window.keys("plus")
    window.done(lambda s: radius(s) < 1)
    assert_idle(window)
    assert window.quit() == 0


def test_a_minimised_window_finishes_its_picture(open_window):
    window = open_window("--location", "5e227", "--hide-panel", wait=False)
    window.xdotool("windowminimize", "--sync", window.id)
    if window.status()["done"]:
        pytest.skip("the picture was finished before the window could be minimised")
    assert window.done()["block"] == 1


def test_a_wheel_dive_to_a_hundred_digits_shows_no_wrong_picture(binary, environment):
    dive = subprocess.run(
        [sys.executable, Path(remote.__file__).with_name("dive"), "--program", binary, "--device", "cpu",
         "--size", "660x200", "--location", "1e1000", "--decades", "100", "--rate", "100",
         "--check", "2"], env=environment, capture_output=True, text=True, timeout=600)
    assert dive.returncode == 0, dive.stderr
    report = json.loads(dive.stdout)
    assert report["counts"]["right"] > 0
    assert report["display_p99_ms"] > 0 and report["picture_age_ms"] > 0
