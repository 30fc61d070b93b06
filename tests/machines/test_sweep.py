"""Fails each OpenCL function that the program calls, and expects a right picture every time.

The functions are those that a clean run called, so a new one is swept with no change here. Each
fails from the middle of its calls on. With MANDELSCOPE_FULL_SWEEP=1, it also fails once at each
of its first, middle and last calls, and the probe meets every failure too.
"""

import os
import shutil

import pytest

FULL = os.environ.get("MANDELSCOPE_FULL_SWEEP") == "1"


def faults_for(call, count):
    faults = [{"call": call, "after": count // 2}]
    if FULL:
        places = {0, 1, count // 4, count // 2, count - 1}
        faults += [{"call": call, "after": place, "times": 1} for place in sorted(places)]
    return faults


def sweep(machine, action, skipping=()):
    """Returns the functions that it failed."""
    simulation = machine.simulation
    action()  # Fills the caches, so that the next run is like those that follow.
    simulation.clear_reports()
    action()
    counts = {call: n for call, n in simulation.calls().items() if call not in skipping}
    for call, count in sorted(counts.items()):
        struck = 0
        for fault in faults_for(call, count):
            print("failing", fault)
            simulation.clear_reports()
            simulation.set_faults("nvidia", [fault])
            action()
            struck += len(simulation.reports("fault"))
        # Slices follow measured time, so a run may make far fewer calls than the clean one did.
        if not struck:
            simulation.set_faults("nvidia", [{"call": call}])
            action()
            assert simulation.reports("fault"), f"{call} never failed"
    simulation.set_faults("nvidia", [])
    return set(counts)


def test_every_call_of_render_and_of_each_route(simulate):
    machine = simulate("every-route")
    swept = sweep(machine, machine.render)
    for route in ("copy", "gl-sharing", "external-memory"):
        swept |= sweep(machine, lambda: machine.window("--route", route), () if FULL else swept)
    assert {"clBuildProgram", "clEnqueueNDRangeKernel", "clEnqueueMapBuffer", "clFinish",
            "clEnqueueAcquireGLObjects", "clEnqueueReleaseExternalMemObjectsKHR"} <= swept


PROBE_ONLY = ["clCreateProgramWithSource", "clGetProgramInfo", "clGetProgramBuildInfo",
              "clGetSupportedImageFormats", "clGetDeviceIDs", "clGetDeviceInfo"]


def test_failures_while_probing(simulate):
    machine = simulate("every-route")
    machine.window()
    for call in sorted(set(PROBE_ONLY) | set(machine.simulation.calls() if FULL else [])):
        print("failing", call)
        shutil.rmtree(machine.environment["XDG_CACHE_HOME"])
        machine.simulation.clear_reports()
        machine.simulation.set_faults("nvidia", [{"call": call}])
        machine.window() if FULL else machine.render()
        assert machine.simulation.reports("fault")


@pytest.mark.parametrize("call, device, route", [
    ("clBuildProgram", "cpu", "copy"),
    ("clCreateFromGLTexture", "cl:0.0", "external-memory"),
])
def test_a_crash_costs_only_what_crashed(simulate, call, device, route):
    machine = simulate("every-route")
    machine.simulation.set_faults("nvidia", [{"call": call, "effect": "crash"}])
    status = machine.window()
    assert (status["device"], status["route"]) == (device, route)
    assert "crashed" in status["fallbacks"][0]["reason"]


def test_a_handle_whose_release_fails_is_not_released_again(simulate):
    machine = simulate("every-route")
    machine.simulation.set_faults("nvidia", [{"call": "clReleaseEvent"}, {"call": "clReleaseMemObject"}])
    assert machine.window()["device"] == "cl:0.0"
    assert machine.simulation.reports("fault")


def test_a_named_device_that_fails_is_an_error(simulate):
    machine = simulate("every-route")
    machine.render()
    machine.simulation.set_faults("nvidia", [{"call": "clEnqueueNDRangeKernel", "code": -5}])
    result = machine.run("render", "--device=h200", "-o", "lost.png", status=1)
    assert "clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES (-5)" in result.stderr
    assert not list(machine.folder.glob("lost*"))
