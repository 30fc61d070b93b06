"""--surprise names a place, as a file or --location does."""

import pytest


def test_a_seed_gives_one_place_on_any_number_of_threads(mandelscope, tmp_path):
    for threads in (1, 3):
        mandelscope("render", "--surprise=5", "--size=32x18", "--device=cpu", f"--threads={threads}",
                    "-o", f"{threads}.png")
    assert (tmp_path / "1.png").read_bytes() == (tmp_path / "3.png").read_bytes()


def test_other_options_override_it(mandelscope):
    line = mandelscope("convert", "--surprise=7", "--line").stdout
    assert "--radius" in line and line != mandelscope("convert", "--line").stdout
    text = mandelscope("convert", "--surprise=7", "--look=etching").stdout
    assert "paper" in text and mandelscope("convert", "-", "--line", input=text).stdout == line


@pytest.mark.parametrize(("arguments", "named"), [
    ("--surprise=-1", "--surprise"), ("--surprise=me", "--surprise"),
    ("--surprise=1 --location=home", "--location")])
def test_bad_arguments_are_named(mandelscope, arguments, named):
    assert named in mandelscope("convert", *arguments.split(), status=2).stderr
