"""The command palette reaches every command, and Tab every control."""

import re

import pytest
from measures import radius

# These show something and take no input, or are dragged and have controls that do the same.
NOT_CONTROLS = re.compile(r".* (thumbnail|pad)$|(Density|Offset|Edges|Lighting|Gloss|Tiles|Angle shift|Period tint|"
                          r"Position|Cycle|Shutter|Hold) value|why this device|frame graph|panel edge|gradient|ruler|"
                          r"hold \d|result table|tooltip|(remark|estimate|card|bar|hint)\b.*")


def palette(status):
    return status.get("command_palette", {})


def test_the_palette_runs_every_command(open_window):
    window = open_window("--iterations", 20, "--scale", 0.5, size="320x240")
    window.done(lambda s: not s["probing"])
    window.keys("ctrl+k")
    commands = window.wait(palette)["commands"]
    window.keys("Escape")
    assert len(set(commands)) == len(commands) > 100
    # A dragged path, a Julia set and some history let all of them run.
    window.click("tab Julia")
    x, y = window.find("Julia map")
    window.drag((x, y), (x + 20, y - 20))
    first = ["Film the dragged path", "Leave the Julia set", "Find a minibrot", "Undo", "Redo"]
    last = ["Compare", "Command palette", "Quit"]
    for name in first + [name for name in commands if name not in first + last]:
        # The typing does not wait for the palette, and none of it may be lost.
        window.xdotool("key", "--delay", 2, "ctrl+k", "type", "--delay", 3, "--", name + "\r")
        status = window.wait(lambda s: s["last_command"] == name)
        if name in ("Full screen", "Side by side", "Autopilot", "Cycle", "Play", "Surprise me", "Next device"):
            window.command("Stop" if name == "Surprise me" else "Processor" if name == "Next device" else name)
        elif status["dialog"] or name == "Menus":
            window.keys("Escape")
    for name in last[:2]:
        window.command(name)
        window.wait(lambda s: s["last_command"] == name)
    window.xdotool("type", "Quit\r")
    assert window.process.wait(60) == 0


def test_the_palette_finds_places_looks_formulas_and_settings(open_window):
    window = open_window("--iterations", 100)
    window.command("elephnt")
    window.wait(lambda s: s["last_command"].startswith("Elephant") and radius(s) < 1)
    window.command("look carnival")
    window.wait(lambda s: s["colouring"]["palette"] == "carnival")
    window.command("formula tricorn")
    window.wait(lambda s: s["view"]["formula"] == "tricorn")
    window.command("period tint")
    window.wait(lambda s: s["focus"] == "Period tint" and "Period tint" in s["widgets"])
    window.keys("ctrl+k")
    window.xdotool("type", "pan ")
    matches = palette(window.wait(lambda s: palette(s).get("query") == "pan "))["matches"]
    window.keys("Down", "Return")
    window.wait(lambda s: s["last_command"] == matches[1])


def tab_round(window):
    """The controls that Tab visits until it comes round, and all the widgets that were in sight."""
    visited, seen = [], set()
    status = window.status()
    while True:
        before = status["focus"]
        window.keys("Tab")
        status = window.wait(lambda s: s["focus"] not in ("", before) and s["focus"] in s["widgets"], 20)
        seen |= set(status["widgets"])
        if status["focus"] in visited:
            return set(visited), seen
        visited.append(status["focus"])


def controls_among(names):
    return {name for name in names if not NOT_CONTROLS.fullmatch(name)}


def test_tab_reaches_every_control(open_window):
    window = open_window("--formula", "z^2 + a*z + c", "--parameter", "a=0.1,0.1",
                         "--scale", 0.5, size="400x300")
    window.done(lambda s: not s["probing"])
    window.keys("plus", "minus", "v")
    reached, seen, disabled = set(), set(), {"toolbar/Redo", "Undo edit", "Redo edit", "Film the dragged path"}
    window.keys("F6")
    for _ in "timeline", "toolbar", "status bar":
        before = window.wait(lambda s: s["focus"])["focus"]
        window.keys("F6")
        window.wait(lambda s: s["focus"] not in ("", before))
        reached |= tab_round(window)[0]
    window.keys("F6")
    tabs = [f"Show tab: {tab}" for tab in ("Colour", "Julia", "Devices", "Files", "Formula", "Location")]
    for name in *tabs, "Poster", "Video", "Looks", "Edit gradient", "Open", "Doctor", "Variations", "Gallery":
        window.command(name)
        if name.startswith("Show tab"):
            window.keys("F6")
        visited, in_sight = tab_round(window)
        reached |= visited
        seen |= in_sight
        window.keys("Escape")
    # Route's list and the precisions depend on the devices.
    assert controls_among(seen - reached - disabled) - {"lacks f64"} == set()


@pytest.mark.parametrize("command, opener", [("Compare", "Details and longer tests"), ("Timeline", "Edit stop"),
                                             ("Timeline", "Film")])
def test_tab_reaches_the_controls_that_another_one_opens(open_window, command, opener):
    window = open_window("--iterations", 20, "--zoom", 1e4, "--scale", 0.5, size="400x400")
    window.done(lambda s: not s["probing"])
    window.command(command)
    before = set(window.wait(lambda s: opener in s["widgets"] and s["idle"])["widgets"])
    window.click(opener)
    window.wait(lambda s: set(s["widgets"]) - before)
    reached, seen = tab_round(window)
    assert reached - before and controls_among(seen - before - reached) == set()


def test_the_menus_work_by_mouse_and_by_keys(open_window):
    window = open_window("--iterations", 20, "--scale", 0.5, size="640x300")
    window.click("menu/View", "menu/Iterations", "menu/Iterations: Double")
    window.wait(lambda s: s["view"]["iterations"] == 40)
    window.keys("F10")
    window.wait(lambda s: "menu/Open" in s["widgets"])
    window.keys("Right", "Right")
    window.wait(lambda s: s["focus"] == "menu/Whole set")
    window.keys("Down")
    window.wait(lambda s: s["focus"] == "menu/Zoom in")
    window.keys("Return")
    window.done(lambda s: radius(s) < 1)
