"""The user's own colouring: what its functions return, where it is kept, and when it may run."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 96, 54
SMALL = ["--device", "cpu", "--size", f"{WIDTH}x{HEIGHT}"]
VIEW = [*SMALL, "--re", "-0.4", "--im", "0.5", "--radius", "1", "--iterations", "50"]
TINT = "uniform vec3 tint = vec3(1, 0, 0);\nuniform int on = 1;\nvec3 colour() { return tint * float(on); }\n"


@pytest.fixture
def shade(mandelscope, tmp_path):
    """Renders with a shader, or with one that returns an expression, and gives the picture's bytes."""

    def run(text, *options):
        (tmp_path / "a.glsl").write_text(text if "colour()" in text else f"vec3 colour() {{ return {text}; }}")
        result = mandelscope("render", *VIEW, "--shader", "a.glsl", *options, "-o", "a.png", status=None)
        if "needs OpenGL 3.3" in result.stderr:
            pytest.skip("there is no OpenGL without a display")
        assert result.returncode == 0, result.stderr
        return pixels(tmp_path / "a.png")

    return run


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"), int)


def orbits():
    """The count, z and dz/dc of each pixel of VIEW as it escapes."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    c = -0.4 + 0.5j + (x - WIDTH / 2 + 1j * (HEIGHT / 2 - y)) * 2 / HEIGHT
    count, z, slope = np.zeros(c.shape), 0 * c, 0 * c
    for _ in range(50):
        running = abs(z) <= 256
        count, z, slope = count + running, np.where(running, z * z + c, z), np.where(running, 2 * z * slope + 1, slope)
    return count, z, slope


def test_the_channels_have_fraktalers_meanings(shade):
    count, z, slope = orbits()
    outside = abs(z) > 256
    z, slope = z[outside], slope[outside]
    # Fraktaler's distance is the conjugate of the vector that points away from the set.
    distance = np.conj(z * np.log(abs(z)) / slope) * HEIGHT / 2
    fraction = 1 - np.log2(np.log(abs(z)) / np.log(256))
    for expression, expected in [
        ("float(getN0() - 1024u + getN1()) / 255.0, getNF(), getT()",
         [count[outside] / 255, fraction, np.angle(z) / (2 * np.pi) % 1]),
        ("0.5 + 0.5 * normalize(getDE()), 1.0 / (1.0 + length(getDE()))",
         [0.5 + 0.5 * distance.real / abs(distance), 0.5 + 0.5 * distance.imag / abs(distance), 1 / (1 + abs(distance))]),
    ]:
        seen = shade(f"sRGB2linear(vec3({expression}))")[outside]
        assert np.mean(abs(seen - 255 * np.transpose(expected)) < 1.5) > 0.99, expression
    inside = shade("vec3(getInterior(), getN0() == ~0u, length(getDE()) + getT() + getNF() == 0.0)")
    assert np.array_equal(inside.min(axis=2) == 255, ~outside) and not inside[outside].any()


def test_coordinates_run_up_from_the_bottom_left_through_bands_and_tiles(shade):
    seen = shade("sRGB2linear(vec3(getCoord() / vec2(getImageSize()), getZoomLog2() / 5.0))", "--size", "1300x900")
    y, x = np.mgrid[:900, :1300] + 0.5
    assert abs(seen - 255 * np.dstack([x / 1300, 1 - y / 900, 0 * x + 0.2])).max() < 1.1


def test_samples_are_averaged_in_linear_light(shade):
    assert abs(shade("vec3(fract(getCoord().x + 0.01) < 0.5)", "--supersample", "2") - 187.5).max() < 1


def test_the_built_in_colours_palette_and_histogram_can_be_read(shade, mandelscope, tmp_path):
    mandelscope("render", *VIEW, "--look", "relief", "-o", "plain.png")
    assert abs(shade("KF_Colour()", "--look", "relief") - pixels(tmp_path / "plain.png")).max() <= 1
    (tmp_path / "a.map").write_text("255 0 0\n0 0 255\n")
    assert abs(shade("getPalette(0.25)", "--palette", "a.map", "--offset", "0.25") - [0, 0, 255]).max() <= 1
    ranks = shade("sRGB2linear(vec3(getHistogram(float(getN0()) + getNF())))")[abs(orbits()[1]) > 256] / 255
    assert np.quantile(ranks, [0.25, 0.5, 0.75]) == pytest.approx([0.25, 0.5, 0.75], abs=0.06)


def test_a_shader_is_kept_with_its_uniforms_and_runs_only_when_allowed(shade, mandelscope, tmp_path):
    assert (shade(TINT) == [255, 0, 0]).all()
    assert (shade(TINT + '// é """ \\ \t\n', "--uniform", "tint=0,1,1", "--uniform", "on=1") == [0, 255, 255]).all()
    (tmp_path / "a.glsl").unlink()
    mandelscope("render", *VIEW, "-o", "plain.png")
    mandelscope("convert", "a.png", "-o", "a.f3.toml")
    mandelscope("convert", "a.f3.toml", "-o", "a.toml")
    for name in "a.png", "a.f3.toml", "a.toml":
        assert "--allow-shader" in mandelscope("render", name, *SMALL, "-o", "b.png").stderr
        assert np.array_equal(pixels(tmp_path / "b.png"), pixels(tmp_path / "plain.png"))
        mandelscope("render", name, *SMALL, "--allow-shader", "-o", "b.png")
        assert (pixels(tmp_path / "b.png") == [0, 255, 255]).all()
    (tmp_path / "film.toml").write_text('format = "mandelscope-film"\n[[stop]]\n[[stop]]\nplace = "a.toml"\n')
    film = ["video", "--film", "film.toml", *SMALL, "--seconds", "0.05", "-o", "f.png"]
    assert "--allow-shader" in mandelscope(*film).stderr
    assert pixels(tmp_path / "f-000001.png").std(axis=(0, 1)).all()
    mandelscope(*film, "--allow-shader")
    assert (pixels(tmp_path / "f-000001.png") == [0, 255, 255]).all()


def test_a_comment_in_another_encoding_loses_none_of_the_shader(mandelscope, tmp_path):
    (tmp_path / "a.glsl").write_bytes(b"/* caf\xe9 */ vec3 colour() { return vec3(1); }\r\n")
    assert "*/ vec3 colour() { return vec3(1); }" in mandelscope("convert", "--shader", "a.glsl").stdout


@pytest.mark.parametrize("text, options, cause", [
    ("\n\nvec3 colour() {\n  return oops;\n}", [], "a.glsl, line 4: "),
    ("vec3 color() { return vec3(0); }", [], "must define vec3 colour()"),
    (TINT, ["--uniform", "tint=1"], "takes 3 numbers"),
    (TINT, ["--uniform", "tnt=1"], "no uniform"),
    (TINT, ["--uniform", "on"], "NAME=X")])
def test_a_fault_is_explained(shade, mandelscope, tmp_path, text, options, cause):
    shade(TINT)
    (tmp_path / "a.glsl").write_text(text)
    assert cause in mandelscope("render", *VIEW, "--shader", "a.glsl", *options, "-o", "b.png", status=2).stderr
    assert not (tmp_path / "b.png").exists()


@pytest.mark.posix
def test_only_a_shader_needs_opengl(mandelscope, tmp_path):
    if "libEGL_mesa" not in subprocess.getoutput("/sbin/ldconfig -p"):
        pytest.skip("OpenGL can be hidden only from libglvnd")
    (tmp_path / "a.glsl").write_text(TINT)
    hidden = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}
    mandelscope("render", *VIEW, "-o", "a.png", env=hidden)
    assert "install" in mandelscope("render", *VIEW, "--shader", "a.glsl", "-o", "a.png", env=hidden, status=1).stderr


def test_a_turned_frame_between_keyframes_is_shaded_as_a_still_is(shade, mandelscope, tmp_path):
    text = "vec3(getCoord().y / 54.0, 0.5 + 0.5 * getDEX() / (length(getDE()) + 1.0), getZoomLog2())"
    still = shade(text, "--radius", "1.4", "--rotation", "-36", "--supersample", "3")
    mandelscope("convert", *VIEW[2:], "--radius", "1.96", "--rotation", "-72", "-o", "start.toml")
    mandelscope("video", *VIEW, "--shader", "a.glsl", "--from", "start.toml", "--seconds", "1", "--fps", "5", "-o", "f.png")
    assert abs(pixels(tmp_path / "f-000003.png") - still).mean() < 1


def test_the_manuals_examples_run(shade):
    manual = (Path(__file__).parents[2] / "docs/shaders.md").read_text(encoding="utf-8")
    examples = re.findall(r"```glsl\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        assert len(np.unique(shade(example))) > 50
