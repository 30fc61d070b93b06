"""No command replaces an input with less than it held, or leaves old frames among new ones."""

import pytest

SMALL = ["--device=cpu", "--size=16x10"]


@pytest.mark.parametrize("arguments", [
    "convert a.kfr a.toml -o {name}.toml",
    "convert --palette a.ugr:ember -o a.ugr",
    "convert a.kfr -o ./a.kfr",
    "convert noted.toml -o noted.toml",
    "convert --palette a.toml -o a.toml",
    "convert --location a.kfr -o a.kfr",
    "render --palette a.png --device cpu -o a.png",
    "video --sound s.mp4 --device cpu -o s.mp4",
    "a.png --screenshot a.png",
])
@pytest.mark.needs("ffmpeg")
def test_an_input_is_not_replaced(mandelscope, tmp_path, arguments):
    for name in ("a.kfr", "a.toml", "a.ugr"):
        mandelscope("convert", "--location=seahorse-1e4", "--palette=ember", "-o", name)
    mandelscope("render", *SMALL, "-o", "a.png")
    (tmp_path / "noted.toml").write_text((tmp_path / "a.toml").read_text() + "# My best so far.\n")
    (tmp_path / "s.mp4").write_text("sound")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "also an input" in mandelscope(*arguments.split(), status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.posix
def test_a_link_to_an_input_is_that_input(mandelscope, tmp_path):
    mandelscope("convert", "--iterations=50", "-o", "a.kfr")
    (tmp_path / "b.toml").symlink_to("a.kfr")
    assert "also an input" in mandelscope("convert", "a.kfr", "-o", "b.toml", status=2).stderr


def test_our_own_files_can_be_changed_in_place(mandelscope):
    for command, name in [(["convert"], "a.toml"), (["render", *SMALL], "a.png")]:
        mandelscope(*command, "--re=0.125", "-o", name)
        mandelscope(*command, name, "--im=0.5", "-o", name)
        assert "--re 0.125 --im 0.5" in mandelscope("convert", name, "--line").stdout


def test_a_longer_films_frames_never_pass_for_the_new_ones(mandelscope, tmp_path):
    job = ["video", *SMALL, "--radius=1", "--seconds=1", "-o", "a.png"]
    mandelscope(*job, "--fps=17")
    assert "a-000006.png" in mandelscope(*job, "--fps=5", status=2).stderr
    assert len(list(tmp_path.iterdir())) == 17
    mandelscope(*job, "--fps=5", "--restart")
    assert len(list(tmp_path.iterdir())) == 5
