"""A device loses only the kernels that it cannot build, or gets wrong."""

import json

import pytest

from pictures import HEIGHT, WIDTH, assert_alike, pixels_of
from simulation import describe

GPU = "cl:0.0"
ESCAPE_TOO_SOON = ["#define ESCAPE_NORM 65536", "#define ESCAPE_NORM 2"]


def broken(program, replace=None):
    fault = {"call": "clBuildProgram", "program": [f"#define {line}" for line in program]}
    return fault | ({"effect": "miscompute", "replace": replace} if replace else {"code": -11})


def with_fault(simulate, fault, fp64=True):
    description = describe("every-route")
    description["drivers"][0]["platforms"][0]["devices"][0]["fp64"] = fp64
    description["drivers"][0]["faults"] = [fault]
    return simulate(description)


def draw(machine, *options):
    """Checks the picture, and returns the last line of the report with the notes before it."""
    view = [*options, f"--size={WIDTH}x{HEIGHT}", "--supersample=1"]
    *notes, report = machine.run("render", *view, "-o", "found.png").stderr.splitlines()
    machine.run("render", *view, "--device=cpu", "-o", "native.png")
    assert_alike(*(pixels_of(machine.folder / file) for file in ("found.png", "native.png")))
    return report, "\n".join(notes)


@pytest.mark.parametrize("replace, reason", [(None, "CL_BUILD_PROGRAM_FAILURE"), (ESCAPE_TOO_SOON, "pixels wrong")])
def test_a_device_whose_doubles_fail_draws_in_floats(simulate, replace, reason):
    machine = with_fault(simulate, broken(["DOUBLES 1"], replace))
    device = machine.device("H200")
    assert device["usable"] and not device["fp64"] and reason in device["fp64_problem"]
    report, notes = draw(machine, "--re=0", "--im=1", "--radius=1e-60", "--iterations=600")
    assert f"f32 on {GPU}" in report and not notes


@pytest.mark.parametrize("fault, lost, reason", [
    (broken(["QUADRATIC 0"]), "--formula=tricorn", "Tricorn in f32 (direct) could not be built"),
    (broken(["QUADRATIC 0"], ["#define NEGATED(type, a) (-(a))", "#define NEGATED(type, a) (a)"]),
     "--formula=tricorn", "pixels wrong"),
    (broken(["TRACED 1"], ["times_plus(z + z, tangent, dc)", "times_plus(z, tangent, dc)"]),
     "--look=relief", "a wrong distance"),
])
def test_a_failed_kernel_costs_only_the_views_that_need_it(simulate, fault, lost, reason):
    machine = with_fault(simulate, fault, fp64=False)
    report, notes = draw(machine, lost)
    assert "on cpu" in report and reason in notes
    assert f"on {GPU}" in draw(machine)[0]
    assert machine.device("H200")["usable"]


def test_the_other_precision_stands_in_for_a_failed_kernel(simulate):
    machine = with_fault(simulate, broken(["QUADRATIC 0", "DOUBLES 1"]))
    place = ["--formula=tricorn", "--re=-2", "--im=1e-10", "--radius=1e-9", "--iterations=200"]
    report, notes = draw(machine, *place)
    assert f"f32 on {GPU}" in report and f"not using {GPU} in f64" in notes
    machine.run(*place, f"--size={WIDTH}x{HEIGHT}", "--exit-when-done", "--status-file=status.json")
    status = json.loads((machine.folder / "status.json").read_text())
    assert (status["device"], status["precision"]) == (GPU, "f32")
