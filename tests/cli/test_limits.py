"""Under default settings, what is black is inside the set."""

import json
import re

import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def counts_of(mandelscope, tmp_path):
    def render(*options, size="96x54"):
        report = mandelscope("render", *options, f"--size={size}", "--device=cpu", "-o", "counts.npy").stderr
        return np.load(tmp_path / "counts.npy"), int(re.findall(r", limit (\d+),", report)[-1])

    return render


@pytest.mark.parametrize("options, size", [
    (["--formula=burning-ship", "--julia=0.250001,0"], "96x54"),
    (["--formula=tricorn", "--julia=0.250001,0"], "96x54"),
    (["--formula=tricorn", "--julia=0.25000001,0"], "48x27"),
    (["--formula=burning-ship", "--julia=0.2500000001,0"], "16x9"),
    (["--formula=mandelbrot^3", "--julia=0.384901,0"], "96x54"),
    (["--julia=0.250000000001,0"], "16x9"),
    (["--julia=-0.75,0.000001"], "16x9"),
])
def test_pixels_that_wait_at_a_gap_are_not_black(counts_of, options, size):
    assert (counts_of(*options, size=size)[0] < 0).mean() < 0.005


@pytest.mark.parametrize("options", [["--julia=0.25,0"], ["--formula=burning-ship"], []])
def test_an_inside_that_cannot_be_proved_does_not_raise_the_limit(counts_of, options):
    counts, limit = counts_of(*options)
    assert (counts < 0).mean() > 0.05 and limit <= 16384


def test_no_built_in_place_is_falsely_black(mandelscope, counts_of):
    for line in mandelscope("places", "--json").stdout.splitlines():
        place = f"--location={json.loads(line)['location']}"
        if "formula:" in place:  # test_library.py looks at those.
            continue
        counts, limit = counts_of(place)
        if (counts < 0).mean() >= 0.005:
            assert ((counts < 0) & (counts_of(place, f"--iterations={30 * limit}")[0] >= 0)).mean() < 0.005, place


def test_a_places_limit_belongs_to_that_view_alone(counts_of, mandelscope, tmp_path):
    assert counts_of("--location=seahorse-1e4", "--rotation=5")[1] == 1500
    assert counts_of("--location=seahorse-1e4", "--zoom=1e13")[1] > 1500
    mandelscope("video", "--location=seahorse-1e4", "--zoom=1e13", "--size=64x36", "--seconds=1", "--fps=4",
                "--device=cpu", "-o", "frame-%d.png")
    frames = sorted(tmp_path.glob("frame-*.png"))
    assert len(frames) == 4
    for frame in frames[1:]:
        assert (np.asarray(Image.open(frame).convert("RGB")).max(axis=2) == 0).mean() < 0.1


def test_undecided_pixels_are_grey_and_a_users_limit_leaves_them_black(mandelscope, tmp_path):
    """Every pixel here needs about 300 million steps."""
    view = ["--re=0.2500000000000001", "--im=0", "--radius=1e-40", "--formula=burning-ship", "--size=16x9"]
    assert "undecided" in mandelscope("render", *view, "--device=cpu", "-o", "grey.png").stderr
    mandelscope("render", *view, "--iterations=1000", "--device=cpu", "-o", "black.png")
    grey, black = (np.asarray(Image.open(tmp_path / name).convert("RGB"), int) for name in ("grey.png", "black.png"))
    assert abs(grey - 128).max() <= 1 and black.max() == 0


def test_an_orbit_too_long_for_memory_is_refused_by_its_limit(mandelscope):
    result = mandelscope("render", "--formula=burning-ship", "--re=0.2500000000001", "--im=0", "--radius=1e-30",
                         "--iterations=2100000", "--size=16x9", "--device=cpu", "-o", "x.png", status=1)
    assert "two million skips" in result.stderr
