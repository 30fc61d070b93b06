import json
from pathlib import Path

import numpy as np
import pytest
from measures import share_unlike
from PIL import Image


def test_fields_keep_every_digit_and_refuse_nonsense(open_window):
    window = open_window()
    digits = "-0." + "1234567890" * 30
    window.enter("Re", digits)
    view = window.done(lambda s: s["view"]["re"] == digits)["view"]
    for field, text in ("Im", "0.5.1"), ("Radius", "-1"), ("Iterations", "many"):
        window.enter(field, text)
        status = window.wait(lambda s: any(n.startswith("refused") and text in n for n in s["widgets"]))
        assert status["view"] == view
    window.enter("Iterations", "10,000")
    window.done(lambda s: s["limit"] == 10000)
    window.enter("Iterations", "2,5e3")
    window.enter("Im", "0,1")
    window.done(lambda s: s["limit"] == 2500 and s["view"]["im"] == "0.1")
    window.enter("Zoom", "x=-1.25 y=0.05 zoom=8")
    assert window.done(lambda s: s["view"]["re"] == "-1.25")["view"]["radius"] == "0.25"


def test_tooltips_help_and_one_key_to_hide_it_all(open_window, fresh_render):
    window = open_window()
    window.point_at(window.find("toolbar/Whole set"))
    window.wait(lambda s: "tooltip" in s["widgets"])
    window.keys("F1")
    assert window.status()["dialog"] == "help"
    window.keys("Tab")
    status = window.done(lambda s: not s["widgets"])
    assert share_unlike(window.pixels(), fresh_render(status)) == 0


def test_a_click_switches_device_route_and_precision_and_keeps_the_view(open_window, fresh_render, settings):
    window = open_window("--location", "needle", "--precision", "f32", size="640x720")
    start = window.status()
    window.done(lambda s: not s["probing"])
    window.click("tab Devices", "device cl:0.0", "Precision/f64")
    status = window.done(lambda s: (s["device"], s["precision"]) == ("cl:0.0", "f64"))
    assert status["view"] == start["view"] and status["kernel_ms"] > 0 < status["handover_ms"]
    window.point_at((600, 10))
    window.done(lambda s: "tooltip" not in s["widgets"])
    fresh = fresh_render(status, "--palette", "ember")
    assert share_unlike(window.picture()[:400], fresh[:400]) < 0.001
    assert status["explanation"] == "Processor via PoCL is drawing, because you chose it."

    window.click("device cpu")
    window.done(lambda s: s["device"] == "cpu")
    window.click("Route", "Route/gl-sharing")
    window.keys("Escape")
    window.done(lambda s: "Route/copy" not in s["widgets"])
    window.keys("r")
    window.done(lambda _: json.loads(settings.read_text())["device"]["route"] == "copy")


def test_the_first_screen_says_which_device_draws_and_why(open_window, mandelscope):
    status = open_window(size=None, device=None).status()
    assert status["rect"] == [336, 38, 944, 656]
    assert {"why this device", "toolbar/Compare", "Gallery", "suggestion rabbit thumbnail",
            "menu/Window"} <= set(status["widgets"])
    name, reason = status["explanation"].removesuffix(".").split(" is drawing, because ")
    assert f"{name} by {status['route']}, since {reason}" in " ".join(mandelscope("doctor").stdout.split())
    assert name in mandelscope("devices").stdout


def test_a_route_that_cannot_be_had_is_explained_until_another_is_chosen(open_window):
    window = open_window("--route", "gl-sharing", size="640x720")
    window.click("status")
    status = window.done(lambda s: s["notices"] and "fallback" in s["widgets"])
    assert status["notices"][0].startswith("Processor cannot use gl-sharing: ")
    window.keys("r")
    window.done(lambda s: not s["notices"] and not s["fallbacks"])


def test_a_precision_that_a_device_lacks_is_greyed_with_the_reason(open_window, environment, mandelscope):
    environment["RUSTICL_ENABLE"] = "llvmpipe"
    devices = json.loads(mandelscope("devices", "--json").stdout)["devices"]
    lacking = [device["id"] for device in devices if device["usable"] and not device["fp64"]]
    if not lacking:
        pytest.skip("every device has doubles")
    window = open_window("--iterations", 20, device=lacking[0], size="400x720")
    window.done(lambda s: not s["probing"])
    window.click("tab Devices", "Precision/f64")
    status = window.done(lambda s: "lacks f64" in s["widgets"])
    assert status["precision"] == "f32" and not status["notices"] and not status["fallbacks"]


def test_panes_follow_one_view_and_show_their_differences(open_window):
    window = open_window("--side-by-side", "cpu+f64,cpu+f32,cl:0.0+f64,cpu+f64", "--difference",
                         size="1100x600")
    start = window.status()
    assert [pane["device"] for pane in start["panes"]] == ["cpu", "cpu", "cl:0.0", "cpu"]
    assert "pane 1 competes" in start["widgets"] and sum(start["difference"].values()) > 0
    x, y, width, height = start["panes"][2]["rect"]
    window.point_at((x + width // 2, y + height // 2))
    window.wheel(2)
    window.click("tab Devices", "Between", "Between/pane 1 and pane 4")
    status = window.done(lambda s: s["view"] != start["view"] and not any(s["difference"].values()))
    screen = window.pixels()
    half = status["size"][0] // 2
    first, *others = (screen[y + 80:y + h, x + w // 2 - half:x + w // 2 + half]
                      for x, y, w, h in (p["rect"] for p in status["panes"]))
    assert all(share_unlike(first, other) < 0.03 for other in others)
    window.click("pane 3", "Use only this")
    window.done(lambda s: len(s["panes"]) == 1 and s["device"] == "cl:0.0")


def test_compare_gives_a_verdict_and_the_doctor_a_diagnosis(open_window, tmp_path):
    window = open_window(size="640x720")
    window.done(lambda s: not s["probing"])
    window.click("tab Devices", "Doctor", "Copy for a bug report")
    window.wait(lambda s: "Copied the diagnosis." in s["notices"])
    window.keys("Escape")
    window.click("Compare")
    status = window.wait(lambda s: not s["measuring"] and "bar cpu" in s["widgets"])
    assert "as fast as" in status["plain_verdict"] and {"cpu", "cl:0.0"} <= set(status["device_ms"])
    assert status["verdict"] and "result table" not in status["widgets"]
    window.click("Details and longer tests")
    window.wait(lambda s: s["idle"] and "result table" in s["widgets"])
    window.click("Measure", "Cancel measuring")
    window.wait(lambda s: not s["measuring"])
    window.click("Compare again")
    window.wait(lambda s: s["idle"] and not s["measuring"] and "bar cl:0.0" in s["widgets"])
    window.click("Save report")
    window.type("report.json")
    window.wait(lambda s: s["dialog"] == "compare")
    rows = json.loads((tmp_path / "report.json").read_text())["results"]
    assert {"cpu", "cl:0.0"} <= {row["device"] for row in rows}


def test_a_script_gets_a_screenshot_and_leaves_no_settings(mandelscope, environment, tmp_path):
    mandelscope("--size", "900x400", "--side-by-side", "all", "--screenshot", "s.png",
                "--status-file", "s.json", "--exit-when-done")
    status = json.loads((tmp_path / "s.json").read_text())
    assert status["done"] and len({pane["device"] for pane in status["panes"]}) > 1
    assert np.asarray(Image.open(tmp_path / "s.png")).shape[:2] == (400, 900)
    assert not list(Path(environment["XDG_CONFIG_HOME"]).rglob("*.json"))


def test_a_script_gets_a_screenshot_of_the_comparison(mandelscope, tmp_path):
    mandelscope("--size", "640x360", "--compare", "--screenshot", "s.png", "--status-file", "s.json",
                "--exit-when-done")
    assert "bar cpu" in json.loads((tmp_path / "s.json").read_text())["widgets"]


def test_side_by_side_from_the_command_line_lasts_for_one_run(open_window):
    window = open_window("--side-by-side", "all", device=None)
    assert len(window.status()["panes"]) > 1 and window.quit() == 0
    assert len(open_window(device=None).status()["panes"]) == 1


@pytest.mark.parametrize("arguments, named", [
    (("--side-by-side", "cpu"), "cpu"), (("--screenshot", "a.jpg"), "a.jpg"),
    (("--scale", "big"), "big"), (("--difference",), "--side-by-side"),
    (("--status-file", "nowhere/s.json"), "nowhere")])
def test_bad_arguments_are_named(mandelscope, arguments, named):
    assert named in mandelscope(*arguments, status=2).stderr


def test_without_a_display_it_points_to_render(mandelscope):
    assert "render" in mandelscope(env={"DISPLAY": ""}, status=1).stderr
