"""The three routes, under GLX and EGL, on a GPU that has them all."""

import numpy as np
import pytest

from simulation import describe

ROUTES = ["gl-sharing", "external-memory", "copy"]


@pytest.fixture
def machine(simulate):
    return simulate("every-route")


def test_all_routes_give_the_same_bytes(machine):
    assert machine.device("H200")["routes"] == ROUTES
    screens = []
    for route in ROUTES:
        machine.simulation.clear_reports()
        status = machine.window("--route", route)
        assert (status["device"], status["route"], status["fallbacks"]) == ("cl:0.0", route, [])
        screens.append(machine.screen)
        # Every route pins memory for the launch count and the survey, and only copy for pixels.
        assert (machine.simulation.calls()["clEnqueueMapBuffer"] > 2) == (route == "copy")
    assert np.array_equal(screens[0], screens[2]) and np.array_equal(screens[1], screens[2])


def test_egl_takes_external_memory_where_sharing_is_refused(machine):
    status = machine.window("--gl-api=egl")
    assert status["route"] == "external-memory"
    assert "CL_INVALID_OPERATION (-59)" in status["fallbacks"][0]["reason"]


def test_doctor_tries_routes_through_egl_with_no_display(machine):
    del machine.environment["DISPLAY"]
    assert machine.survey()["display"] is None
    report = machine.survey("--gl-api=egl", command="doctor")
    assert report["display"]["binding"] == "EGL"
    assert report["devices"][1]["routes"] == ["external-memory", "copy"]
    refusal = report["devices"][1]["route_tests"]["gl-sharing"]
    assert (refusal["call"], refusal["code"]) == ("clCreateContext", -59)


def test_vulkan_is_optional(machine):
    machine.environment |= {"VK_DRIVER_FILES": "/nonexistent", "VK_ICD_FILENAMES": "/nonexistent"}
    status = machine.window("--gl-api=egl")
    assert (status["device"], status["route"]) == ("cl:0.0", "copy")
    assert "vkCreateInstance" in status["fallbacks"][-1]["reason"]


def test_a_gpu_keeps_computing_when_software_draws_the_display(simulate):
    description = describe("12")
    del description["display"], description["drivers"][0]["platforms"][0]["devices"][0]["draws_display"]
    machine = simulate(description)
    status = machine.window()
    assert (status["device"], status["route"]) == ("cl:0.0", "copy")
    assert "OpenGL is drawn in software" in machine.doctor()


def test_resizing_and_switching_break_no_rule(machine, open_window):
    window = open_window(machine)
    status = window.done(lambda status: status["route"] == "external-memory")
    seen = set()
    for turn in range(1, 5):
        size = [200 + 31 * turn, 260 - 17 * turn]
        window.xdotool("windowsize", window.id, *size)
        window.done(lambda status: status["size"] == size)
        window.keys("r")
        status = window.done()
        assert status["fallbacks"] == []
        seen.add(status["route"])
    assert window.quit() == 0
    assert seen == set(ROUTES) and machine.simulation.offences() == []


def test_a_shader_on_a_shared_route_breaks_no_rule(machine, open_window, tmp_path):
    (tmp_path / "a.glsl").write_text("vec3 colour() { return vec3(getNF()); }")
    window = open_window(machine, "--route", "gl-sharing", "--shader", tmp_path / "a.glsl")
    window.done(lambda status: status["route"] == "gl-sharing")
    window.xdotool("windowsize", window.id, 231, 243)
    status = window.done(lambda status: status["size"] == [231, 243])
    assert (status["colouring"]["shader"], status["route"], status["fallbacks"]) == ("a.glsl", "gl-sharing", [])
    assert window.quit() == 0 and machine.simulation.offences() == []
