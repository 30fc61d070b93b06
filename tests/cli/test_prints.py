"""Pictures for paper: their formats, their depth, and a look that does not depend on the size."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageCms

VIEW = ["render", "--device", "cpu", "--location", "seahorse-1e4", "--look", "relief"]
SMALL = [*VIEW, "--size", "192x108"]


def decoded(path, pixel_format, dtype):
    command = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", pixel_format, "-"]
    return np.frombuffer(subprocess.check_output(command), dtype)


def to_light(levels):
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("name, kind, tolerance", [("a.png", "PNG", 0), ("a.tif", "TIFF", 0), ("a.JPEG", "JPEG", 5)])
def test_each_format_has_the_picture_its_dpi_and_its_colour_space(mandelscope, tmp_path, name, kind, tolerance):
    mandelscope(*SMALL, "-o", "plain.png")
    mandelscope(*SMALL, "--dpi", "300", "-o", name)
    picture, plain = Image.open(tmp_path / name), np.asarray(Image.open(tmp_path / "plain.png"), int)
    assert picture.format == kind and picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert abs(np.asarray(picture) - plain).mean() <= tolerance
    if kind == "PNG":
        assert "srgb" in picture.info
        return
    profile = ImageCms.ImageCmsProfile(io.BytesIO(picture.info["icc_profile"]))
    converted = ImageCms.profileToProfile(picture, profile, ImageCms.createProfile("sRGB"))
    assert abs(np.asarray(converted, int) - np.asarray(picture)).max() <= 1


@pytest.mark.needs("ffmpeg")
def test_deep_formats_agree_and_have_more_than_eight_bits(mandelscope, tmp_path):
    for name in "a.png", "a.tif", "a.exr":
        mandelscope(*SMALL, *([] if name == "a.exr" else ["--depth", "16"]), "-o", name)
    mandelscope(*SMALL, "-o", "plain.png")
    words = decoded(tmp_path / "a.png", "rgb48le", "<u2")
    assert len(np.unique(words)) > 10_000
    assert np.array_equal(words, decoded(tmp_path / "a.tif", "rgb48le", "<u2"))
    assert abs(words / 257 - np.asarray(Image.open(tmp_path / "plain.png")).ravel()).max() < 1.01
    green = decoded(tmp_path / "a.exr", "gbrpf32le", "<f4")[: 192 * 108]
    assert abs(green - to_light(words[1::3] / 65535)).max() < 3e-5


def test_paper_gives_the_size(mandelscope, tmp_path):
    mandelscope(*VIEW, "--paper", "a4", "--portrait", "--dpi", "20", "-o", "a.png")
    assert Image.open(tmp_path / "a.png").size == (165, 234)


@pytest.mark.parametrize("options, cause", [
    ("--depth 16 -o a.jpg", "8 bits"), ("--size 70000x2 -o a.jpg", "65500"), ("--depth 12 -o a.png", "8, 16"),
    ("--paper A4 --size 9x9 -o a.png", "not both"), ("--paper B9 -o a.png", "A4"), ("--look x -o a.png", "relief")])
def test_what_cannot_be_made_is_refused(mandelscope, tmp_path, options, cause):
    assert cause in mandelscope("render", *options.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_small_picture_looks_like_a_large_one(mandelscope, tmp_path):
    look = [*VIEW, "--edges", "0.7", "--edge-width", "1", "--lighting", "0.6"]
    mandelscope(*look, "--size", "240x135", "--supersample", "4", "-o", "small.png")
    mandelscope(*look, "--size", "960x540", "-o", "large.png")
    small, large = (to_light(np.asarray(Image.open(tmp_path / name)) / 255) for name in ("small.png", "large.png"))
    shrunk = large.reshape(135, 4, 240, 4, 3).mean(axis=(1, 3))
    assert abs(small ** (1 / 2.2) - shrunk ** (1 / 2.2)).mean() < 0.02
