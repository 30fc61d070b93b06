"""Pictures, and the locations inside them."""

import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

SMALL = ["--device", "cpu", "--size", "96x54"]


def pixels(path):
    return np.asarray(Image.open(path))


def test_counts_follow_the_pixel_grid(mandelscope, tmp_path):
    mandelscope("render", *SMALL, "--re=-0.5", "--im=0.4", "--radius=1", "--rotation=25",
                "--iterations=50", "-o", "a.npy")
    counts = np.load(tmp_path / "a.npy")
    assert (counts.shape, counts.dtype.str) == ((54, 96), "<i8")
    y, x = np.mgrid[:54, :96]
    c = -0.5 + 0.4j + 2 / 54 * ((x + 0.5 - 48) + 1j * (27 - y - 0.5)) * np.exp(1j * np.radians(25))
    z = np.zeros_like(c)
    expected = np.full(c.shape, -1)
    for n in range(1, 51):
        z = np.where(expected < 0, z * z + c, 0)
        expected[abs(z) > 256] = n
    assert np.mean(counts == expected) > 0.998


@pytest.mark.parametrize("name", ["Ünï 曼德 .png", "-a 'b'.EXR", "a.jpg", "a.tif"])
def test_a_picture_opens_again_to_the_same_picture(mandelscope, tmp_path, name):
    (tmp_path / "my colours.MAP").write_text("0 0 40\r\n255 200 0\r\n200 20 20\r\n")
    view = [*SMALL, "--location", "1e14", "--iterations", "auto", "--rotation", "12.5", "--reflect",
            "--supersample", "2", "--palette", "my colours.MAP", "--lighting", "0.4"]
    mandelscope("render", *view, "-o", "first.png")
    mandelscope("render", *view, "-o", name)
    (tmp_path / "my colours.MAP").unlink()
    mandelscope("render", tmp_path / name, "--device", "cpu", "-o", "again.png")
    assert len(np.unique(pixels(tmp_path / "first.png"))) > 100
    assert np.array_equal(pixels(tmp_path / "first.png"), pixels(tmp_path / "again.png"))


@pytest.mark.parametrize("name", ["a.kfr", "a.f3.toml", "a.toml"])
def test_a_converted_location_gives_the_same_counts(mandelscope, tmp_path, name):
    view = ["--location", "seahorse-1e4", "--rotation", "40"]
    mandelscope("convert", *view, "-o", name)
    mandelscope("render", *view, *SMALL, "-o", "a.npy")
    mandelscope("render", name, *SMALL, "-o", "b.npy")
    assert np.mean(np.load(tmp_path / "a.npy") == np.load(tmp_path / "b.npy")) > 0.99


@pytest.mark.parametrize("options, count", [
    ("--julia 0.25000001,0 --iterations 100000", 31420),
    ("--julia 0.250001,0 --iterations 100000", 3145),
    ("--julia 0.250001,0", 3145),
    ("--julia -20,0 --re 5 --im 0 --radius 1e-50 --iterations 1000", 53)])
def test_a_julia_set_has_its_exact_count(mandelscope, tmp_path, options, count):
    mandelscope("render", "--device=cpu", "--size=48x36", *options.split(), "-o", "a.npy")
    assert abs(np.load(tmp_path / "a.npy")[24, 30] - count) <= 1


@pytest.mark.parametrize("constant", ["-0.75,0.003", "0.2500001,0", "-1.25,0.0005"])
def test_the_automatic_limit_gets_past_a_julia_sets_gap(mandelscope, tmp_path, constant):
    printed = mandelscope("render", "--device=cpu", "--size=96x72", "--julia", constant,
                          "-o", "a.npy").stderr
    assert np.mean(np.load(tmp_path / "a.npy") < 0) < 0.01 and "note" not in printed


@pytest.mark.parametrize("constant, doubtful", [("0.25000000000001,0", True), ("0.25,0", False), ("-1,0", False)])
def test_black_that_may_be_false_is_mentioned(mandelscope, constant, doubtful):
    printed = mandelscope("render", *SMALL, "--julia", constant, "-q", "-o", "a.npy").stderr
    assert ("undecided" in printed) == doubtful


@pytest.mark.parametrize("option", ["--radius=1000001", "--re=-1000000.5", "--radius=-0.12345678"])
def test_a_refused_number_is_quoted_as_given(mandelscope, option):
    assert option.partition("=")[2] in mandelscope("render", option, "-o", "a.png", status=2).stderr


def test_options_override_the_file(mandelscope, tmp_path):
    (tmp_path / "a.kfr").write_text("Re: 0.25\nIm: 0.5\nZoom: 1E1086\nIterations: 77\n")
    text = mandelscope("convert", "--im", "0.125", "a.kfr").stdout
    for line in ['re = "0.25"', 'im = "0.125"', 'radius = "2e-1086"']:
        assert line in text
    # The file's limit is right only for the file's own place.
    assert "iterations = 77" not in text
    assert "iterations = 77" in mandelscope("convert", "--rotation", "5", "a.kfr").stdout


def test_a_bookmark_is_a_location(mandelscope, environment):
    text = mandelscope("convert", "--re", "0.3", "--palette", "ember").stdout
    folder = Path(environment["XDG_CONFIG_HOME"]) / "mandelscope/bookmarks"
    folder.mkdir(parents=True)
    thumbnail = {"width": 0, "height": 0, "pixels": ""}
    (folder / "1.json").write_text(
        json.dumps({"format": 1, "name": "My café", "location": text, "thumbnail": thumbnail}))
    assert mandelscope("convert", "--location", "my café").stdout == text
    assert '"My café"' in mandelscope("convert", "--location", "mine", status=2).stderr


@pytest.mark.parametrize("chunk", ["tEXt", "zTXt", "iTXt", "after the pixels"])
def test_another_programs_png(mandelscope, tmp_path, chunk):
    info = PngImagePlugin.PngInfo()
    text = "Re: 0.25\r\nIm: 0\r\nZoom: 8\r\n"
    if chunk == "iTXt":
        info.add_itxt("Comment", text, zip=True)
    else:
        info.add_text("Comment", text, zip=chunk == "zTXt")
    path = tmp_path / "a.png"
    Image.new("RGB", (4, 4)).save(path, pnginfo=info)
    if chunk == "after the pixels":
        data = path.read_bytes()
        start, end = data.index(b"tEXt") - 4, data.index(b"IDAT") - 4
        path.write_bytes(data[:start] + data[end:-12] + data[start:end] + data[-12:])
    assert 'radius = "0.25"' in mandelscope("convert", "a.png").stdout


@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.exr", "a.jpg", "a.tif"])
@pytest.mark.posix
def test_a_failed_write_leaves_the_old_file(mandelscope, tmp_path, name):
    resource = pytest.importorskip("resource")
    (tmp_path / name).write_text("old")
    result = mandelscope(
        "render", "--device", "cpu", "--size", "400x300", "-o", name, status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert f"cannot write {name}" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.posix
def test_an_interruption_leaves_the_old_file(binary, environment, tmp_path, sent):
    (tmp_path / "a.png").write_text("old")
    process = subprocess.Popen(
        [binary, "render", "--device", "cpu", "--location", "1e50", "--size", "20000x20000", "-o", "a.png"],
        cwd=tmp_path, env=environment, preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL),
    )
    try:
        while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(sent)
        assert process.wait(60) == -sent
    finally:
        process.kill()
    files = [path for path in tmp_path.iterdir() if path.name != "a.png.parts"]
    assert {path.name: path.read_text() for path in files} == {"a.png": "old"}
