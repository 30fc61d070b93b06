"""Surprise me, Variations, and looks of your own."""

import re


def test_surprise_me_tells_a_seed_that_finds_the_place_again(open_window, mandelscope):
    window = open_window(size="320x240")
    home = window.status()["view"]
    window.keys("shift+a")
    status = window.wait(lambda s: any("--surprise" in notice for notice in s["notices"]))
    seed = re.search(r"--surprise (\d+)", " ".join(status["notices"]))[1]
    again = mandelscope("convert", "--surprise", seed).stdout
    assert all(f'"{status["view"][key]}"' in again for key in ("re", "im", "radius"))
    window.keys("ctrl+z")
    window.wait(lambda s: s["view"] == home)


def test_a_variation_is_taken_and_undone(open_window):
    window = open_window("--julia", "-0.8,0.156", "--iterations", 100)
    first = window.status()
    window.keys("w")
    window.wait(lambda s: "variation 8 thumbnail" in s["widgets"])
    window.click("variation 3")
    taken = window.wait(lambda s: s["colouring"] != first["colouring"])
    assert taken["view"] == first["view"] and taken["dialog"] == "variations"
    window.click("Undo variation")
    window.wait(lambda s: s["colouring"] == first["colouring"])
    window.click("variation 3")
    window.wait(lambda s: s["colouring"] == taken["colouring"])
    window.click("Vary/Formula", "variation 1")
    status = window.wait(lambda s: s["view"]["julia"] != first["view"]["julia"])
    assert status["colouring"] == taken["colouring"]


def test_a_look_is_saved_named_in_a_command_and_deleted(open_window, mandelscope):
    colours = ["--look=frost", "--palette=moss", "--density=3"]
    window = open_window(*colours, "--lock", "--iterations", 50)
    window.command("Looks")
    window.enter("look name", "Relief")
    window.wait(lambda s: "look refusal" in s["widgets"])
    name = "Tom's $(moss)"
    window.enter("look name", name)
    window.wait(lambda s: f"look {name} thumbnail" in s["widgets"])
    expected = mandelscope("convert", *colours).stdout
    for spelling in (name, "tom-s-moss"):
        assert mandelscope("convert", "--look", spelling).stdout == expected
    assert "carnival tom-s-moss'" in mandelscope("completion", "bash").stdout
    assert "Did you mean tom-s-moss?" in mandelscope("convert", "--look=toms-moss", status=2).stderr

    window.click(f"look {name} delete")
    window.wait(lambda s: f"look {name}" not in s["widgets"])
    mandelscope("convert", "--look", name, status=2)
    window.click("Undo")
    window.wait(lambda s: f"look {name}" in s["widgets"])
    assert mandelscope("convert", "--look", name).stdout == expected
