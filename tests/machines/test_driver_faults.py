"""A driver that passed the probe crashes, hangs or drops a launch in the middle of the work."""

import json
import os
import signal
import subprocess
import time

import pytest

from pictures import assert_alike, pixels_of, view_options
from simulation import describe

LAUNCH = "clEnqueueNDRangeKernel"
SAYS = {"crash": "crashed", "hang": "hung", "drop": "dropped a kernel launch"}
# A hang costs ten seconds, so it is tried at fewer points.
STILL_FAULTS = [("crash", "clCreateBuffer", 3), ("crash", LAUNCH, 0), ("crash", "clFinish", 1),
                ("crash", "clEnqueueReadBuffer", 1), ("hang", "clFinish", 1),
                ("drop", LAUNCH, 0), ("drop", LAUNCH, 1), ("drop", LAUNCH, 2)]
VIDEO = ["video", "--re=-0.1011", "--im=0.9563", "--radius=0.01", "--iterations=200",
         "--size=64x36", "--seconds=5", "--fps=4"]
FRAME_BYTES = len("FRAME\n") + 64 * 36 * 3 // 2


@pytest.fixture
def machine(simulate):
    return simulate("every-route")


def arm(machine, effect, call, after=0, **conditions):
    """The fault strikes in every process, from the call after `after` on."""
    fault = {"call": call, "effect": effect, "after": after} | conditions
    machine.simulation.set_faults("nvidia", [fault])


def hidden_files(folder):
    return list(folder.rglob(".mandelscope-*.*"))


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("effect, call, after", STILL_FAULTS)
def test_render_finishes_on_the_next_device(machine, effect, call, after):
    assert "H200" in machine.render()
    arm(machine, effect, call, after)
    printed = machine.run("render", "-o", "a.png", *view_options()).stderr
    assert SAYS[effect] in printed and "on cpu" in printed
    assert_alike(pixels_of(machine.folder / "a.png"), machine.native_picture)
    assert hidden_files(machine.folder) == []


@pytest.mark.parametrize("effect", SAYS)
def test_a_named_device_fails_by_name_and_the_old_file_stays(machine, effect):
    machine.render()
    (machine.folder / "a.png").write_text("precious")
    arm(machine, effect, LAUNCH, 1)
    printed = machine.run("render", "--device=H200", "-o", "a.png", *view_options(), status=1).stderr
    assert "cl:0.0 (NVIDIA H200)" in printed and SAYS[effect] in printed
    assert (machine.folder / "a.png").read_text() == "precious"
    assert hidden_files(machine.folder) == []


@pytest.mark.parametrize("effect", ["crash", "drop"])
def test_all_devices_finish_without_the_faulty_one(machine, effect):
    machine.render("--device=all")
    arm(machine, effect, LAUNCH)
    assert SAYS[effect] in machine.render("--device=all")


def test_one_fault_does_not_ban_a_device(machine):
    machine.render()
    arm(machine, "crash", LAUNCH, trigger="armed")
    machine.simulation.trigger()
    assert "on cpu" in machine.render()
    assert "on cl:0.0" in machine.render()


@pytest.mark.parametrize("effect, output", [("crash", "a.y4m"), ("crash", "-"), ("hang", "-"),
                                            ("drop", "a.y4m")])
def test_a_video_has_every_frame_once(machine, binary, effect, output):
    def make():
        result = subprocess.run([binary, *VIDEO, "-o", output], cwd=machine.folder, check=True,
                                env=os.environ | machine.environment, capture_output=True)
        return result.stdout or (machine.folder / output).read_bytes(), result.stderr.decode()

    make()
    machine.simulation.clear_reports()
    sound, _ = make()
    # The last launches are for the last keyframes, when most frames have been written.
    arm(machine, effect, LAUNCH, machine.simulation.calls()[LAUNCH] - 2)
    resumed, printed = make()
    assert SAYS[effect] in printed
    assert len(resumed) == len(sound) > 20 * FRAME_BYTES
    # Another device draws the last frames, and dithering turns its rounding into a level here and there.
    assert sum(abs(a - b) > 1 for a, b in zip(sound, resumed)) < len(sound) / 100
    assert hidden_files(machine.folder) == [] and not (machine.folder / "a.y4m.parts").exists()


@pytest.mark.parametrize("first, effect, call, device, route", [
    ("auto", "crash", LAUNCH, "cpu", "copy"), ("auto", "hang", "clFinish", "cpu", "copy"),
    # A fault in a shared route's own calls leaves the device its copy route.
    ("auto", "crash", "clEnqueueReleaseExternalMemObjectsKHR", "cl:0.0", "copy"),
    ("gl-sharing", "crash", "clEnqueueReleaseGLObjects", "cl:0.0", "copy"),
    ("auto", "drop", LAUNCH, "cl:0.0", "gl-sharing")])
def test_the_window_comes_back_at_the_same_view(machine, open_window, first, effect, call, device, route):
    machine.window()
    arm(machine, effect, call, trigger="armed")
    window = open_window(machine, "--route", first)
    start = window.done(lambda status: status["route"] == ("external-memory" if first == "auto" else first))
    window.keys("plus")
    zoomed = window.done(lambda status: status["view"] != start["view"])["view"]
    window.keys("alt+Left")
    window.done(lambda status: status["view"] == start["view"])
    machine.simulation.trigger()
    window.xdotool("key", "alt+Right")
    status = window.done(lambda status: status["fallbacks"])
    assert (status["view"], status["device"], status["route"]) == (zoomed, device, route)
    assert SAYS[effect] in json.dumps(status["fallbacks"])
    window.find_window()
    window.keys("alt+Left")
    window.done(lambda status: status["view"] == start["view"])


def test_the_window_comes_back_on_the_same_gpu_after_a_reset(machine, open_window):
    window = open_window(machine, "--gl-api=egl")  # Xvfb's GLX makes no robust contexts.
    start = window.done(lambda status: status["route"] == "external-memory")
    window.keys("plus")
    zoomed = window.done(lambda status: status["view"] != start["view"])["view"]
    (machine.simulation.folder / "reset").touch()
    window.xdotool("key", "shift")
    window.wait(lambda status: "was reset" in str(status["notices"]))
    status = window.done(lambda status: not status["probing"] and status["device"] != "cpu")
    assert (status["view"], status["route"]) == (zoomed, "external-memory")
    assert window.workers() != [window.worker]


def test_endless_resets_end_the_program(machine):
    for name in ("reset", "reset-for-ever"):
        (machine.simulation.folder / name).touch()
    assert "was reset again and again" in machine.run("--gl-api=egl", status=1).stderr


def test_a_poster_in_progress_survives_a_restart(machine, open_window):
    machine.window()
    arm(machine, "crash", LAUNCH, trigger="armed")
    window = open_window(machine, "--size=800x600")
    window.done(lambda status: status["route"] == "external-memory")
    window.keys("Tab")
    window.click("toolbar/Poster")
    window.enter("Width", "900")
    window.enter("Height", "500")
    window.wait(lambda status: any("It will take" in name for name in status["widgets"]))
    window.click("Save the poster")
    window.done()
    machine.simulation.trigger()
    window.type("poster.png")
    poster = machine.folder / "poster.png"
    window.done(lambda status: status["fallbacks"] and not status["exports"] and poster.exists())
    assert pixels_of(poster).shape == (500, 900, 3)
    assert hidden_files(machine.folder) == []


def test_choosing_the_native_engine_gets_past_a_hung_helper(simulate, open_window):
    machine = simulate("every-route")
    machine.window()
    arm(machine, "hang", LAUNCH, trigger="armed")
    window = open_window(machine, "--device=all")
    window.done(lambda status: status["device"] == "cl:0.0")
    machine.simulation.trigger()
    window.keys("plus")
    wait_until(lambda: machine.simulation.reports("fault"))
    window.keys("d")
    assert window.done(lambda status: status["device"] == "cpu")


def start_hung_render(machine, binary):
    machine.render()
    arm(machine, "hang", LAUNCH)
    process = subprocess.Popen([binary, "render", "-o", "out/a.png"], cwd=machine.folder,
                               env=os.environ | machine.environment, start_new_session=True,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: machine.simulation.reports("fault"))
    assert len(hidden_files(machine.folder / "out")) == 1
    return process


@pytest.mark.parametrize("death", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_one_signal_ends_a_hung_render_and_leaves_nothing(machine, binary, death):
    (machine.folder / "out").mkdir()
    process = start_hung_render(machine, binary)
    process.send_signal(death)
    assert process.wait(120) == -death
    wait_until(lambda: not list((machine.folder / "out").iterdir()))


def test_a_later_run_removes_what_a_killed_group_left(machine, binary):
    (machine.folder / "out").mkdir()
    process = start_hung_render(machine, binary)
    machine.run("render", "--device=cpu", "--size=8x8", "-o", "out/b.png")
    assert len(hidden_files(machine.folder / "out")) == 1, "a living process keeps its file"
    os.killpg(process.pid, signal.SIGSTOP)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()

    def is_cleaned():
        machine.run("render", "--device=cpu", "--size=8x8", "-o", "elsewhere.png")
        return hidden_files(machine.folder / "out") == []

    wait_until(is_cleaned)


def test_a_gpu_draws_again_after_an_orbit_that_was_too_large(simulate, open_window):
    description = describe("every-route")
    description["drivers"][0]["platforms"][0]["devices"][0]["allocation_mb"] = 12
    # This orbit crawls past the cusp for 5 million steps.
    window = open_window(simulate(description), "--re=0.2500000000004", "--im=0", "--radius=1e-30",
                         "--size=64x64", "--iterations=6000000", "--supersample=1")
    status = window.done(lambda status: status["fallbacks"])
    assert status["device"] == "cpu" and "the reference orbit needs" in status["fallbacks"][-1]["reason"]
    window.keys("Home")
    status = window.done(lambda status: float(status["view"]["radius"]) > 1)
    assert (status["device"], status["route"], status["fallbacks"]) == ("cl:0.0", "external-memory", [])
