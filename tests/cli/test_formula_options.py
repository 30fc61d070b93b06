"""--formula and --stretch, through pictures, videos and bench."""

import json
import tomllib

import numpy as np
import pytest

SMALL = ("--device", "cpu", "--size", "96x72")


@pytest.mark.parametrize("formula", ["burning-ship", "tricorn", "buffalo^3", "mandelbrot^16",
                                     "perpendicular-celtic", "sqr add, absy store sqr mul add",
                                     "sqr add, add, negx negy add"])
def test_with_no_place_the_whole_set_fills_the_picture(mandelscope, tmp_path, formula):
    mandelscope("render", "--formula", formula, *SMALL, "--iterations", 60, "-o", "set.npy")
    rows, columns = np.nonzero(np.load(tmp_path / "set.npy") < 0)
    assert 0 < rows.min() and rows.max() < 71 and 0 < columns.min() and columns.max() < 95
    assert np.ptp(rows) > 36 or np.ptp(columns) > 48


def test_a_formula_keeps_a_place_that_is_named(mandelscope):
    text = mandelscope("convert", "--location", "elephants", "--formula", "celtic").stdout
    assert tomllib.loads(text)["view"]["re"] == "0.2925"


@pytest.mark.parametrize("picture", ["a.png", "a.exr"])
def test_a_picture_holds_its_formula_and_stretch(mandelscope, picture):
    mandelscope("render", "--formula", "celtic^3", "--stretch", "2.5,-30", *SMALL, "-o", picture)
    location = tomllib.loads(mandelscope("convert", picture).stdout)
    assert location["view"]["formula"] == "celtic^3"
    assert location["view"]["stretch"] == {"factor": 2.5, "angle": -30}


def test_a_video_starts_unstretched_and_is_resumed_only_by_the_same_formula(mandelscope, tmp_path):
    (tmp_path / "white.map").write_text("255 255 255\n")

    def video(*options, status=0):
        return mandelscope("video", "--location", "armada", *SMALL, "--seconds", 1, "--fps", 6,
                           "--palette", "white.map", "-o", "a.y4m", *options, status=status)

    def frames(*options):
        video(*options)
        return [np.frombuffer(frame[:96 * 72], np.uint8).astype(int)
                for frame in (tmp_path / "a.y4m").read_bytes().split(b"FRAME\n")[1:]]

    plain, stretched = frames(), frames("--stretch", "3,20")
    first, last = (np.mean(np.abs(plain[i] - stretched[i]) > 60) for i in (0, -1))
    assert first < 0.01 and last > 0.05

    video("--shard", "1/2")
    for change in ("--formula", "celtic"), ("--stretch", "2,0"):
        assert "another video" in video(*change, status=2).stderr


def test_bench_takes_a_formula_a_place_or_a_file(mandelscope):
    def rows(*options):
        report = mandelscope("bench", *SMALL, "--precision", "f64", "--json", *options).stdout
        return [(row["scene"], row["formula"], row["checked"]) for row in json.loads(report)["results"]]

    assert rows("--formula", "tricorn") == [("whole set", "tricorn", True)]
    mandelscope("convert", "--formula", "celtic^3", "--iterations", 100, "-o", "mine.kfr")
    assert rows("--scene", "armada", "--scene", "mine.kfr") == [
        ("armada", "burning-ship", True), ("mine.kfr", "celtic^3", True)]
