"""The library of formulas, and typed formulas in pictures and on a line."""

import json
import shlex

import numpy as np
from PIL import Image

SMALL = ["--device=cpu", "--size=48x27"]


def test_every_formula_of_the_library_has_detail_in_its_first_view(mandelscope, tmp_path):
    places = [json.loads(line)["location"] for line in mandelscope("places", "--json").stdout.splitlines()]
    names = [place.removeprefix("formula:") for place in places if place.startswith("formula:")]
    assert len(names) >= 30 and " ".join(names) in mandelscope("completion", "bash").stdout
    for name in names:
        mandelscope("render", "--formula", name, *SMALL, "--iterations=200", "-o", "a.png")
        pixels = np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).reshape(-1, 3)
        assert len(np.unique(pixels // 16, axis=0)) > 12, name


def test_a_name_brings_its_place_and_options_change_it(mandelscope):
    assert mandelscope("convert", "--formula=Nova").stdout == mandelscope("convert", "--location=formula:nova").stdout
    line = mandelscope("convert", "--formula=phoenix", "--parameter=b=-0.4", "--radius=1", "--line").stdout
    assert shlex.split(line) == shlex.split(
        "--re 0 --im 0 --radius 1 --rotation -90 --formula 'z^2 + a + b*prev' --parameter a=0.56667 --parameter b=-0.4")


def test_a_picture_and_a_line_hold_the_formula(mandelscope, tmp_path):
    entry = 'Mine { ; "it\'s" <b> & é\n z = pixel:\n if (|z| > 1)\n z = fn1(z)\n endif\n z = z*z + p1\n |z| < 4\n}'
    for options in (["--formula", entry, "--parameter=p1=0.3,0.4", "--parameter=fn1=cos"],
                    ["--formula=-z^3 + a*z + c", "--start=a/3", "--parameter=a=0.4"],
                    ["--formula=nova", "--julia=-0.4,0.2"]):
        location = mandelscope("convert", *options).stdout
        for picture in ("a.png", "a.jpg", "a.tif", "a.exr"):
            mandelscope("render", *options, *SMALL, "-o", picture)
            assert mandelscope("convert", picture).stdout.startswith(location), picture
        line = shlex.split(mandelscope("convert", "a.png", "--line").stdout)
        mandelscope("render", *line, *SMALL, "-o", "line.npy")
        mandelscope("render", *options, *SMALL, "-o", "a.npy")
        assert (np.load(tmp_path / "line.npy") == np.load(tmp_path / "a.npy")).all()


def test_a_formula_of_the_screen_has_no_meaning_at_depth(mandelscope):
    options = ["render", "--formula=A { z = 0: z = z*z + pixel + whitesq/9, |z| < 4 }", "--re=1", *SMALL, "-o", "a.png"]
    assert "no meaning" in mandelscope(*options, "--radius=1e-20").stderr
    assert "no meaning" not in mandelscope(*options, "--radius=1e-3").stderr
