"""Typing a formula, moving its parameters, and the library."""

from measures import radius, share_unlike


def shows(start):
    return lambda status: any(name.startswith(start) for name in status["widgets"])


def with_formula(text):
    return lambda status: status["view"]["formula"] == text


def open_editor(open_window, *arguments):
    window = open_window(*arguments, "--scale=0.5", size="480x280")
    window.keys("o")
    return window


def type_on(window, text):
    window.wait(lambda s: s["typing"])
    window.xdotool("type", "--delay", 15, "--", text)


def test_the_picture_follows_the_text_and_an_edit_is_one_undo_step(open_window, fresh_render):
    window = open_editor(open_window, "--radius", "0.5")
    start = window.status()["view"]
    window.click("Formula text")
    window.wait(lambda s: s["typing"])
    window.xdotool("key", "ctrl+a")
    type_on(window, "z^3+c")
    window.done(with_formula("mandelbrot^3"))
    type_on(window, "-z")
    good = window.done(with_formula("z^3+c-z"))
    assert radius(good) > 0.5 and shows("remark: z starts at the critical point 0.57735")(good)
    type_on(window, "*(")
    assert window.done(shows("refused: A value is missing"))["view"] == good["view"]
    window.xdotool("key", "Escape")
    left = window.done(lambda s: not s["typing"])
    assert shows("refused")(left)
    assert share_unlike(window.picture(), fresh_render(left)) == 0
    window.keys("ctrl+z")
    assert window.done(lambda s: with_formula("mandelbrot")(s) and not shows("refused")(s))["view"] == start


def test_parameters_move_by_slider_and_pad_and_outlast_an_edit(open_window):
    window = open_editor(open_window, "--formula", "z^3 - a*z + c", "--radius", "1")
    window.drag(window.find("a slider", 0.6), window.find("a slider", 0.25))
    slid = window.done(lambda s: s["view"]["parameters"]["a"].startswith("-") and s["settled"])
    assert abs(float(slid["view"]["parameters"]["a"]) + 1) < 0.2 and radius(slid) == 1
    window.click("a complex")
    window.done(shows("a pad"))
    x, y = window.find("a pad", 0.75)
    window.drag((x, y), (x, y - 10))
    padded = window.done(lambda s: "," in s["view"]["parameters"]["a"] and s["settled"])
    re, im = map(float, padded["view"]["parameters"]["a"].split(","))
    assert abs(re - 1) < 0.2 and 0.5 < im < 1
    window.keys("ctrl+z")
    window.done(lambda s: s["view"] == slid["view"])
    window.enter("a value", "0.25,0.125")
    window.enter("Formula text", "z^4 + a*z + c")
    window.enter("Start", "c/2")
    last = window.done(lambda s: s["view"]["start"] == "c/2")["view"]
    assert (last["formula"], last["parameters"]) == ("z^4 + a*z + c", {"a": "0.25,0.125"})


def test_an_entry_has_lines_and_lists_and_the_window_reopens_with_it(open_window):
    window = open_editor(open_window)
    window.click("Formula text")
    window.wait(lambda s: s["typing"])
    window.xdotool("key", "ctrl+a")
    entry = 'Mine { ; a "wave"\nz = pixel:\nz = fn1(z)*pixel\n|z| < 50 }'
    type_on(window, entry.replace("\n", "\r"))
    window.done(with_formula(entry))
    window.click("fn1", "fn1/cos")
    view = window.done(lambda s: s["view"]["parameters"] == {"fn1": "cos"})["view"]
    assert window.quit() == 0
    assert open_window(size="160x120", wait=False).status()["view"] == view


def test_the_library_brings_its_view_and_colours_and_the_tools_know_it(open_window):
    window = open_editor(open_window)
    window.wait(shows("formula newton thumbnail"))
    window.click("formula newton")
    newton = window.done(lambda s: s["view"]["formula"] != "mandelbrot")
    assert newton["colouring"]["angle_shift"] == 1 and newton["colouring"]["palette"] == "carnival"
    window.keys("Escape", "j")
    window.wait(lambda s: any("has no c" in notice for notice in s["notices"]))
    window.keys("a")
    window.wait(lambda s: radius(s) < 0.2)
    window.keys("Home")
    window.done(lambda s: s["view"] == newton["view"])


def test_a_formula_of_the_screen_warns_at_depth(open_window):
    entry = "A { z = 0: z = z*z + pixel + whitesq/9, |z| < 4 }"
    window = open_window("--formula", entry, "--re", "1", "--radius", "1e-20", size="320x240")
    window.wait(shows("card depth"))
