"""Compare splits each device's time, says why, and keeps to the view that it timed."""

import json

import numpy as np
import pytest
from PIL import Image


def test_the_parts_add_up_and_the_script_waits_for_the_plot(mandelscope, tmp_path):
    mandelscope("--size", "320x240", "--compare", "--status-file", "s.json",
                "--exit-when-done")
    status = json.loads((tmp_path / "s.json").read_text())
    comparison = status["comparison"]
    assert "zoom" in comparison["view"] and comparison["why"].endswith(".")
    assert comparison["plot"] == "size" and not comparison["outdated"]
    for device in comparison["devices"]:
        assert len(device["parts"]) == 4 and device["parts"]["colouring_ms"] > 0
        assert sum(device["parts"].values()) == pytest.approx(device["frame_ms"], rel=0.1)
        assert status["device_ms"][device["id"]] == device["frame_ms"]
        assert len(device["curve"]) > 1


def test_the_chart_can_be_saved_and_keeps_its_view(open_window, tmp_path):
    window = open_window("--compare", "--scale", "0.75")
    first = window.done(lambda s: "comparison" in s)
    window.click("Save chart")
    window.type("chart.png")
    window.wait(lambda s: s["dialog"] == "compare")
    pixels = np.asarray(Image.open(tmp_path / "chart.png").convert("RGB"))
    drawn = (pixels != pixels[0, 0]).any(axis=2)
    assert drawn.mean() > 0.05
    assert not drawn[[0, -1]].any() and not drawn[:, [0, -1]].any()

    window.keys("Escape", "plus")
    status = window.done(lambda s: s["view"] != first["view"])
    assert status["comparison"]["outdated"]
    assert status["comparison"]["view"] == first["comparison"]["view"]
    window.keys("ctrl+z")
    status = window.done(lambda s: s["view"] == first["view"])
    assert status["device_ms"] == first["device_ms"] and not status["comparison"]["outdated"]
