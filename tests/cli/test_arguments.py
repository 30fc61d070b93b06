"""Help, errors and exit statuses."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMANDS = ["render", "video", "convert", "places", "devices", "doctor", "bench", "completion", "man"]


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def test_version(mandelscope):
    assert re.fullmatch(r"mandelscope \d+\.\d+\.\d+\n", mandelscope("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_has_examples(mandelscope, command):
    assert f"  {command} " in mandelscope("--help").stdout
    assert f"mandelscope {command}" in mandelscope(command, "--help").stdout.split("Examples:")[1]


@pytest.mark.parametrize("command", ["render", "video", "convert"])
def test_every_option_is_in_the_manual_page(mandelscope, command):
    assert flags_in(mandelscope(command, "--help").stdout) <= flags_in(mandelscope("man").stdout.replace("\\-", "-"))


def test_every_documented_option_exists(mandelscope):
    options = flags_in(mandelscope("man").stdout.replace("\\-", "-")) | {"--install", "--prefix"}
    for page in ["command-line", "window", "files", "colour", "formulas", "gallery", "shaders"]:
        assert flags_in((ROOT / f"docs/{page}.md").read_text("utf-8")) <= options, page


def test_completion_offers_the_words_of_the_table(mandelscope):
    script = mandelscope("completion", "bash").stdout
    for line in ["--pattern) words='none stripes cross ring point'", "--easing) words='gentle linear smooth'",
                 "completion) words='bash zsh fish'", "--look) words='classic relief"]:
        assert line in script


@pytest.mark.parametrize("arguments", [["--re", "-1.5"], ["--re=-1.5"], ["--re", "9", "--re", "-1.5"]])
def test_negative_values(mandelscope, arguments):
    text = mandelscope("convert", *arguments, "--im", "-.5e-3", "--julia", "-0.8,-0.1").stdout
    for line in ['\nre = "-1.5"', '\nim = "-.5e-3"', 'julia.im = "-0.1"']:
        assert line in text


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("render", "-o"),
        ("rendr", "rendr"),
        ("render -o a.png --nope", "--nope"),
        ("render -o a.png --re", "--re"),
        ("render -o a.png --re 1,5", '--re "1,5"'),
        ("render -o a.png --im nan", '--im "nan"'),
        ("render -o a.png --radius 0", "radius 0"),
        ("render -o a.png --radius 1e-99999999999", "--radius"),
        ("render -o a.png --iterations -1", '--iterations "-1"'),
        ("render -o a.png --iterations 99999999999999999999", "--iterations"),
        ("render -o a.png --formula tricorn,ship", "--formula, phase 2"),
        ("render -o a.png --stretch 2", "FACTOR,DEG"),
        ("render -o a.png --stretch 0,30", "--stretch's factor"),
        ("render -o a.png --stretch 2,nan", "--stretch's angle"),
        ("render -o a.png --size 0x10", '"0x10"'),
        ("render -o a.png --size 100", '"100"'),
        ("render -o a.png --size 9999999x9999999", "200000"),
        ("render -o a.png --supersample 99", "--supersample"),
        ("render -o a.png --device no-such-card", "no-such-card"),
        ("render -o a.png --precision f16", "f16"),
        ("render -o a.png --route gl-sharing", "gl-sharing"),
        ("render -o a.png --palette plaid", "harbour"),
        ("render -o a.png --location atlantis", "seahorse-1e4"),
        ("render -o a.png missing.kfr", "missing.kfr"),
        ("render -o a.gif", "a.gif"),
        ("render -o nowhere/a.png", "nowhere"),
        ("video -o a.avi", "a.avi"),
        ("video -o a.y4m --size 101x100", "even"),
        ("video -o a.y4m --shard 0/4", "0/4"),
        ("video -o a.y4m --seconds 0", "--seconds"),
        ("video -o a.y4m --join", "nothing to join"),
        ("convert --julia 0,1 -o a.kfr", "Julia"),
    ],
)
def test_a_bad_argument_is_named(mandelscope, tmp_path, arguments, named):
    result = mandelscope(*arguments.split(), status=2)
    assert named in result.stderr
    assert result.stdout == ""
    assert not list(tmp_path.iterdir())
