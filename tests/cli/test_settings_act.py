"""Every setting acts or is refused."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image

# These choose how the work is done or reported, or what it starts from, and have tests of their own.
NOT_SETTINGS = """
    help version output entry location surprise shader uniform allow-shader refit device precision route gl-api
    threads keep-display-free quiet json line film from sound keyframes shard join restart lock dry-run
""".split()
VALUES = {"re": "-0.7", "im": "0.1", "radius": "0.5", "zoom": "4", "iterations": "20", "julia": "-0.8,0.2",
          "formula": "tricorn", "stretch": "2,30", "size": "12x6", "supersample": "2", "dpi": "10", "stripes": "5",
          "fps": "5", "seconds": "1", "paper": "A5", "rotation": "30", "light-angle": "30", "edge-width": "100",
          "edge-colour": "ff0000", "interior": "ff0000", "palette": "ember", "look": "gilt", "depth": "16",
          "range": "0:1", "shutter": "360"}
SMALL = ["--device=cpu", "-q", "--size=16x10"]
RICH = ["--edges=0.7", "--lighting=0.7", "--pattern=stripes"]
FILM = """format = "mandelscope-film"
[[stop]]
[[stop]]
view = {re = "-0.75", im = "0", radius = "1"}
"""


def changed_values(mandelscope, command):
    """A flag and a value other than its default, for each row of the command's help."""
    words = dict(re.findall(r"--([a-z-]+)\) words='(.*?)'", mandelscope("completion", "bash").stdout))
    for name, takes_value in re.findall(r"^  (?:-\w,)?--([a-z-]+)( [A-Z])?", mandelscope(command, "--help").stdout, re.M):
        if name in NOT_SETTINGS:
            continue
        choice = {"mapping": 0, "easing": 1}.get(name, -1)
        value = VALUES.get(name) or (words[name].split()[choice] if name in words else "0.4")
        yield f"--{name}={value}" if takes_value else f"--{name}"


@pytest.mark.parametrize("job", [
    ["render", *SMALL, "-o", "a.tif"],
    ["render", *SMALL, *RICH, "-o", "a.tif"],
    ["video", *SMALL, "--fps=8", "--seconds=2", "--radius=1", "-o", "a.y4m"],
    ["video", *SMALL, "--fps=8", "--seconds=2", "--film=a.film.toml", "-o", "a.y4m"],
    ["convert", "-o", "a.toml"],
    ["convert", "--line"],
], ids=" ".join)
def test_every_option_changes_the_output_or_is_refused(mandelscope, tmp_path, job):
    (tmp_path / "a.film.toml").write_text(FILM)

    def output(*flags):
        # The view is off the axis, so that a reflection shows.
        place = [] if "--film=a.film.toml" in job else ["--im=0.2"]
        result = mandelscope(*job, *place, *flags, status=None)
        assert result.returncode in (0, 2), result.stderr
        if result.returncode == 2 or "-o" not in job:
            return result.stdout or None
        if job[0] != "render":
            return (tmp_path / job[-1]).read_bytes()
        with Image.open(tmp_path / job[-1]) as picture:
            return picture.tobytes(), picture.tag_v2[258], picture.info["dpi"]

    usual = output()
    flags = list(changed_values(mandelscope, job[0]))
    assert usual and len(flags) > 25
    assert [flag for flag in flags if output(flag) == usual] == []


@pytest.mark.parametrize(("arguments", "cause"), [
    ("a.kfr --light-angle 10 -o a.png", "--lighting or --gloss"),
    ("--lighting 1 --distance neighbours --gloss 1 -o a.png", "--distance analytic"),
    ("--palette ember -o a.npy", "has no colours"),
    ("--supersample 2 -o a.npy", "--supersample would change nothing"),
    ("--dpi 300 -o a.npy", "--dpi would change nothing"),
    ("--depth 16 -o a.exr", "--depth"),
    ("--shader a.glsl --edges 1 -o a.png", "KF_Colour"),
])
def test_an_idle_option_says_what_it_needs(mandelscope, tmp_path, arguments, cause):
    (tmp_path / "a.kfr").write_text("Re: 0\nIm: 0\nZoom: 1\nColors: 1,2,3,\nSlopes: 1\n")
    (tmp_path / "a.glsl").write_text("vec3 colour() { return vec3(1); }")
    assert cause in mandelscope("render", *SMALL, *arguments.split(), status=2).stderr


@pytest.mark.parametrize("option", ["--sound=a.ogg", "--fps=8", "--palette=ember", "--size=16x10", "--restart"])
def test_joining_refuses_the_options_that_make_frames(mandelscope, option):
    refusal = mandelscope("video", "--join", "-q", option, "-o", "a.y4m", status=2).stderr
    assert option.split("=")[0] + " would change nothing" in refusal


def test_counts_take_the_settings_that_act_on_them(mandelscope):
    mandelscope("render", "--device=cpu", "--supersample=1", "--paper=A5", "--dpi=2", "-o", "a.npy")


def test_a_print_is_made_again_with_its_depth_and_dpi(mandelscope, tmp_path):
    mandelscope("render", *SMALL, "--depth=16", "--dpi=240", "-o", "a.tif")
    mandelscope("render", "a.tif", "--device=cpu", "-o", "b.tif")
    assert (tmp_path / "a.tif").read_bytes() == (tmp_path / "b.tif").read_bytes()
    mandelscope("render", "a.tif", "--device=cpu", "-o", "b.jpg")
    assert Image.open(tmp_path / "b.jpg").info["dpi"] == (240, 240)


def test_a_bookmark_may_have_a_built_in_name(mandelscope, environment):
    folder = Path(environment["XDG_CONFIG_HOME"]) / "mandelscope" / "bookmarks"
    folder.mkdir(parents=True)
    location = mandelscope("convert", "--re", "0.125").stdout
    (folder / "1.json").write_text(json.dumps({"format": 1, "name": "Home", "location": location}))
    assert "bookmark:home" in mandelscope("convert", "--location", "home", status=2).stderr
    keys = [json.loads(line)["location"] for line in mandelscope("places", "--json").stdout.splitlines()]
    assert "--re -0.75 " in mandelscope("convert", "--location", keys[0], "--line").stdout
    assert "--re 0.125 " in mandelscope("convert", "--location", keys[-1], "--line").stdout
