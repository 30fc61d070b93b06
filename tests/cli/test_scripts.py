"""Standard input and output, JSON, several files, lists, suggestions and completion."""

import io
import json
import subprocess

import pytest
from PIL import Image, PngImagePlugin

SMALL = "--device", "cpu", "--size", "32x18"
PAR = "../up { center-mag=-1/0/4 }\nOdd { type=plasma }\nTwin { center-mag=0/1/8 }\ntwin { type=julia }\n"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_zoom_is_two_over_the_radius(mandelscope):
    assert mandelscope("convert", "--zoom", "1e6", "--line").stdout == "--re -0.75 --im 0 --radius 2e-6\n"
    assert "--zoom" in mandelscope("convert", "--zoom", "0", status=2).stderr


def test_text_reads_alike_from_a_file_and_from_standard_input(mandelscope, tmp_path):
    text = "Re: -0.743643887\nIm: 0.131825904\nZoom: 2E5\n"
    (tmp_path / "place.txt").write_text(text)
    (tmp_path / "place.kfr").write_text(text)
    piped, plain, kalles = lines(mandelscope("convert", "-", "place.txt", "place.kfr", "--json", input=text))
    assert piped["view"] == plain["view"] == kalles["view"] | {"reflected": False} != kalles["view"]
    assert "upward" in piped["notes"][0]
    assert "standard input is empty" in mandelscope("convert", "-", input="", status=2).stderr


@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_a_picture_passes_through_pipes(mandelscope, device):
    png = mandelscope("render", "-", "--device", device, "--size", "32x18", "-o", "-",
                      input=b"x=-1.25 y=0.05 zoom=8", text=False).stdout
    assert Image.open(io.BytesIO(png)).size == (32, 18)
    line = mandelscope("convert", "-", "--line", input=png, text=False).stdout
    assert line == b"--re -1.25 --im 0.05 --radius 0.25\n"


def test_several_files_are_rendered_and_a_bad_one_is_reported(mandelscope, tmp_path):
    (tmp_path / "old.par").write_text(PAR)
    (tmp_path / "bad.fct").write_text("gnofract4d parameter file\n")
    (tmp_path / "out").mkdir()
    arguments = "render", "bad.fct", "old.par", "--entry", "all", *SMALL
    assert "{name}" in mandelscope(*arguments, "-o", "a.png", status=2).stderr
    result = mandelscope(*arguments, "-o", "out/{name}.png", "--json", status=2)
    assert "Gnofract 4D" in result.stderr and "1 of the entries" in result.stderr
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["Twin.png", "_.._up.png", "twin-2.png"]
    assert [(row["width"], row["device"], row["limit"]) for row in lines(result)] == [(32, "cpu", 150)] * 3


def test_places_lists_the_gallery_and_a_file(mandelscope, tmp_path):
    assert "seahorse-1e4" in [row["location"] for row in lines(mandelscope("places", "--json"))]
    (tmp_path / "old.par").write_text(PAR)
    assert "plasma" in mandelscope("places", "old.par").stdout.splitlines()[1]
    third = lines(mandelscope("places", "old.par", "--json"))[2]
    assert lines(mandelscope("convert", "old.par", "--entry", third["entry"], "--json"))[0]["view"] == third["view"]


def test_a_palette_is_chosen_from_a_file_and_exported(mandelscope, tmp_path):
    (tmp_path / "two.ugr").write_text("A {\ngradient:\nindex=0 color=1\n}\nB {\ngradient:\nindex=0 color=255\n}\n")
    mandelscope("convert", "--palette", "two.ugr:b", "-o", "red.map")
    assert (tmp_path / "red.map").read_text() == "255 0 0\n" * 256
    (tmp_path / "high.map").write_text("256 128 0\n")
    assert "red 256" in mandelscope("convert", "--palette", "high.map").stderr


def test_a_picture_in_which_nothing_escapes_gets_a_note(mandelscope):
    black = mandelscope("render", "--location", "1e50", "--iterations", 100, *SMALL, "-o", "a.png")
    assert "no pixel escaped within 100" in black.stderr
    assert "note" not in mandelscope("render", *SMALL, "-o", "a.png").stderr


@pytest.mark.parametrize("arguments, meant", [
    ("render --palete ember", "--palette"), ("--iter=5", "--iterations"), ("rendr", "render"),
    ("convert --palette embr", "ember"), ("convert --location rabit", "rabbit")])
def test_a_mistyped_word_gets_a_suggestion(mandelscope, arguments, meant):
    assert f"Did you mean {meant}?" in mandelscope(*arguments.split(), status=2).stderr


@pytest.mark.posix
@pytest.mark.needs("bash")
@pytest.mark.parametrize("words, offered", [("ren", "render"), ("render --pal", "--palette"),
                                            ("video --location rab", "rabbit"), ("--hide", "--hide-panel")])
def test_bash_completes(mandelscope, words, offered):
    script = mandelscope("completion", "bash").stdout
    script += f"COMP_WORDS=(mandelscope {words}); COMP_CWORD={len(words.split())}; _mandelscope; echo ${{COMPREPLY[*]}}"
    assert subprocess.check_output(["bash", "-c", script], text=True) == offered + "\n"


def test_a_picture_from_xaos_opens_as_its_position(mandelscope, tmp_path):
    position = "(initstate)\n(maxiter 5000)\n(view -0.7436 0.1318 0.002 0.002)\n"
    (tmp_path / "a.xpf").write_text(position)
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Metadata", position, zip=True)
    Image.new("RGB", (4, 3)).save(tmp_path / "a.png", pnginfo=texts)
    assert mandelscope("convert", "a.png").stdout == mandelscope("convert", "a.xpf").stdout
