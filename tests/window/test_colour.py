import json
import math
from itertools import pairwise

from measures import colours, radius, share_unlike


def test_recolouring_computes_only_a_missing_distance_and_matches_a_render(open_window, fresh_render):
    window = open_window("--location", "seahorse-1e4", size="640x660")
    start = window.status()
    window.click("tab Colour")
    seen = [window.picture()]
    for widget in ("ember", "Mapping/histogram", "Mapping/smooth", "Density", "Offset", "Edges",
                   "Lighting"):
        before = window.status()["colouring"]
        window.click(widget, across=0.7)
        status = window.done(lambda s: s["colouring"] != before)
        seen.append(window.picture())
        assert share_unlike(seen[-1], seen[-2]) > 0.05, widget
        assert status["pictures"] - start["pictures"] == (widget in ("Edges", "Lighting")), widget
    assert status["recolour_ms"] > 0
    names = "palette", "mapping", "density", "offset", "edges", "lighting"
    fresh = fresh_render(status, *(f"--{name}={status['colouring'][name]}" for name in names))
    assert share_unlike(seen[-1], fresh) == 0


def test_a_look_is_chosen_from_thumbnails_of_the_view(open_window, fresh_render):
    window = open_window("--location", "seahorse-1e4", size="900x800")
    window.click("tab Colour", "Looks")
    window.wait(lambda s: "look carnival thumbnail" in s["widgets"])
    window.click("look carnival", "Close the page")
    window.point_at((600, 400))  # Otherwise a tooltip may come over the picture.
    status = window.done(lambda s: s["colouring"]["palette"] == "carnival" and not s["dialog"])
    assert share_unlike(window.picture(), fresh_render(status, "--look=carnival")) < 0.001


def test_palette_keys_cycling_and_the_gradient_editor(open_window):
    window = open_window(size="800x600")
    names = set()
    for _ in range(12):
        window.keys("c")
        names.add(window.status()["colouring"]["palette"])
    assert len(names) == 12
    window.keys("x")
    assert window.status()["colouring"]["palette"] not in names
    window.keys("1", "y")
    window.wait(lambda s: s["colouring"]["offset"] > 0.01)
    window.keys("y")
    stops = window.done()["colouring"]["stops"]

    window.click("tab Colour", "Edit gradient")
    window.click("gradient", across=0.93)
    window.done(lambda s: s["colouring"]["stops"] == stops + 1)
    before = window.picture()
    window.enter("Stop", "#00FF00")
    window.click("Reverse")
    assert window.done()["colouring"]["palette"].endswith(" 2")
    assert share_unlike(window.picture(), before) > 0.05
    window.click("Remove")
    window.done(lambda s: s["colouring"]["stops"] == stops)


def test_an_edited_palette_is_kept_named_and_exported(open_window, mandelscope, tmp_path):
    window = open_window(size="900x600")
    window.click("tab Colour")
    slider, number = (window.wait(lambda s: "Density value" in s["widgets"])["widgets"][name]
                      for name in ("Density", "Density value"))
    assert number[0] >= slider[0] + slider[2]
    window.click("Edit gradient", "Add")
    window.enter("Name", "Sea glass")
    stops = window.done(lambda s: s["colouring"]["palette"] == "Sea glass")["colouring"]["stops"]
    window.click("Export")
    window.type("sea.map")
    window.wait(lambda s: (tmp_path / "sea.map").exists() and s["dialog"] == "gradient")
    window.keys("3")
    window.kill()

    assert 'palette = "Sea glass"' in mandelscope("convert", "--palette", "sea GLASS").stdout
    window = open_window(size="900x600")
    window.click("Sea glass", "Edit gradient", "Delete", "Undo")
    status = window.done(lambda s: "Delete" in s["widgets"])
    assert (status["colouring"]["palette"], status["colouring"]["stops"]) == ("Sea glass", stops)


def test_a_palette_gets_no_name_that_another_window_has_taken(open_window, mandelscope, settings):
    window = open_window(size="900x600")
    folder = settings.parent / "palettes"
    folder.mkdir(parents=True)
    other = mandelscope("convert", "--palette", "ink").stdout.replace('"ink"', '"harbour 2"')
    (folder / "1.json").write_text(json.dumps({"format": 1, "location": other}))
    window.click("tab Colour", "Edit gradient", "Add")
    window.done(lambda s: s["colouring"]["palette"] == "harbour 3")


def test_the_palette_fits_any_depth_until_it_is_locked(open_window):
    window = open_window("--location", "5e113", "--iterations", "35494", "--hide-panel", size="320x240")
    start, before = window.status(), window.pixels()
    assert colours(before) > 200
    window.keys("l")
    window.drag((250, 100), (90, 100))
    locked = window.done(lambda s: s["view"] != start["view"] and not s["notices"])
    assert locked["colouring"]["locked"] and radius(locked) == radius(start)
    assert abs(window.pixels()[:, :160] - before[:, 160:]).max() <= 1  # Dither stays with the screen.


def test_colours_drift_one_way_in_a_dive_and_do_not_flicker(open_window, tmp_path):
    window = open_window("--location", "4e533", "--radius", "1e-20", "--hide-panel",
                         "--picture-log", "log", size="320x240")
    window.point_at((160, 120))
    for notch in range(1, 13):
        window.wheel(1)
        window.done(lambda s: radius(s) < 1.01e-20 / 2 ** (notch / 2))
    fits = [json.loads(line)["fit"] for line in (tmp_path / "log").read_text().splitlines()]
    # How far a picture's typical count moves along the palette in the next, in doublings.
    drifts = [math.log2(1 + abs(low + spread - next_low) / next_spread) - 1
              for (low, spread), (next_low, next_spread) in pairwise(fits)]
    assert min(sum(max(d, 0) for d in drifts), sum(max(-d, 0) for d in drifts)) < 0.02 * len(fits)
