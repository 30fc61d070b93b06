"""The window stays alive while a device compiles a typed formula."""

from pictures import pixels_of, pixels_on_screen, view_options

FORMULA = "--formula=z^3 - a*z + c"
TYPED_BUILD = {"call": "clBuildProgram", "program": ["void typed("]}


def test_the_native_engine_draws_while_the_compiler_takes_for_ever(simulate, open_window):
    machine = simulate("every-route")
    machine.run("render", "--device=cpu", *view_options(), FORMULA, "-o", "native.png")
    machine.simulation.set_faults("nvidia", [TYPED_BUILD | {"effect": "hang"}])
    window = open_window(machine, FORMULA, "--device=cl:0.0")
    window.wait(lambda s: s["compiling"] and s["block"] == 1 and s["progress"] == 1 and s["idle"])
    # The colours fade to their fit, which the status does not show until a picture is done.
    native = pixels_of(machine.folder / "native.png")
    window.wait(lambda _: (abs(pixels_on_screen(window) - native).max(axis=2) <= 12).mean() > 0.98)
    window.keys("plus")
    status = window.wait(lambda s: float(s["view"]["radius"]) < 0.501 and s["scenery"] != "computing")
    assert status["compiling"] and not status["done"]
    assert window.quit() == 0


def test_the_device_takes_over_and_a_slider_compiles_nothing(simulate, open_window):
    machine = simulate("every-route")
    machine.simulation.set_faults("nvidia", [TYPED_BUILD | {"effect": "crash", "trigger": "armed"}])
    window = open_window(machine, FORMULA, "--device=cl:0.0", "--precision=f64", "--size=420x200", "--scale=0.5")
    window.keys("o")
    window.done(lambda s: s["device"] == "cl:0.0" and "a slider" in s["widgets"])
    machine.simulation.trigger()
    window.drag(window.find("a slider", 0.7), window.find("a slider", 0.3))
    status = window.done(lambda s: s["view"]["parameters"]["a"].startswith("-"))
    assert (status["device"], status["fallbacks"], status["compiling"]) == ("cl:0.0", [], False)

    window.enter("Formula text", "z^4 - z + c")
    assert "crashed" in window.done(lambda s: s["fallbacks"])["fallbacks"][0]["reason"]
