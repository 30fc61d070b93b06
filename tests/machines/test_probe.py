"""The probe's cache, and what the probe costs."""

import os
from pathlib import Path

import pytest


def processes_started(machine, *arguments):
    """How many processes loaded a simulated driver."""
    machine.simulation.clear_reports()
    machine.run(*arguments)
    return len(machine.simulation.reports("loaded"))


def test_findings_are_kept_until_a_driver_or_the_display_changes(simulate):
    machine = simulate("10")
    assert processes_started(machine, "devices") > 0
    assert processes_started(machine, "devices") == 0

    machine.environment["force_gl_renderer"] = "Mesa Intel(R) Arc(tm) A770 Graphics (DG2, new)"
    assert processes_started(machine, "devices") > 0
    assert processes_started(machine, "devices") == 0

    os.utime(machine.simulation.folder / "intel.so")
    assert processes_started(machine, "devices") > 0


def test_the_native_engine_loads_no_driver(simulate):
    machine = simulate("14")
    assert processes_started(machine, "render", "--device=cpu", "--size=8x8", "-o", "a.png") == 0


@pytest.mark.parametrize("contents", [b"", b'{"format": 1, "value": {"listed_at": "\xff'])
def test_a_damaged_cache_is_only_a_missing_one(simulate, contents):
    machine = simulate("10")
    machine.render()
    files = [f for f in Path(machine.environment["XDG_CACHE_HOME"]).rglob("*") if f.is_file()]
    assert len(files) > 1
    for file in files:
        file.write_bytes(contents)
    assert "A770" in machine.render()


def test_a_driver_that_is_also_named_in_the_environment_is_loaded_once(simulate):
    machine = simulate("10")
    machine.environment["OCL_ICD_FILENAMES"] = f"intel.so:{machine.simulation.folder}/intel.so"
    report = machine.survey()
    assert (len(report["devices"]), report["problems"]) == (2, [])


def test_no_cache_folder_is_needed(simulate):
    machine = simulate("13")
    (machine.folder / "file").touch()
    machine.environment |= {"XDG_CACHE_HOME": str(machine.folder / "file"),
                            "TMPDIR": str(machine.folder)}
    assert "gfx1031" in machine.render()


def test_pocl_is_found_with_a_read_only_home(simulate):
    machine = simulate({"drivers": [{"name": "pocl", "library": "libpocl.so.2"}]})
    del machine.environment["POCL_CACHE_DIR"]
    machine.environment |= {"HOME": "/dev/null", "XDG_CACHE_HOME": "", "TMPDIR": str(machine.folder)}
    # Asking for a device that does not exist lists the others, and spares compiling for them.
    assert "via PoCL" in machine.run("render", "--device=none", "-o", "a.png", status=2).stderr


def test_a_driver_that_begins_to_hang_is_waited_for_once(simulate):
    machine = simulate("10")
    assert "A770" in machine.render()
    machine.simulation.set_faults("intel", [{"call": "clGetDeviceIDs", "effect": "hang"}])
    assert "its driver hung" in machine.render()
    machine.simulation.clear_reports()
    assert "on cpu" in machine.render()
    assert machine.simulation.reports("fault") == []


def late_machine(simulate, call, effect):
    """Its driver takes longer over one call than a step may stay silent."""
    machine = simulate("10")
    fault = {"call": call, "effect": effect, "seconds": 14, "trigger": "armed"}
    machine.simulation.set_faults("intel", [fault])
    machine.simulation.trigger()
    return machine


def test_a_slow_compiler_in_another_process_has_not_hung(simulate):
    machine = late_machine(simulate, "clCreateKernel", "wait")
    assert "on cl:0.0" in machine.render()
    assert machine.simulation.reports("fault") == ["clCreateKernel"]


def test_a_driver_that_spins_while_it_waits_for_its_device_has_hung(simulate):
    machine = late_machine(simulate, "clEnqueueNDRangeKernel", "toil")
    assert "on cpu" in machine.render()
    assert "it hung while running" in machine.doctor()


def test_a_driver_that_begins_to_crash_is_probed_again(simulate):
    machine = simulate("10")
    assert "A770" in machine.render()
    machine.simulation.set_faults("intel", [{"call": "clCreateContext", "effect": "crash"}])
    assert "the program crashed while using it" in machine.render()
    assert "it failed the compute test: it crashed" in machine.render()


def test_a_driver_that_hangs_at_exit_does_not_hold_the_program(simulate):
    machine = simulate("10")
    machine.simulation.set_faults("intel", [{"call": "exit", "effect": "hang"}])
    assert "A770" in machine.render()
    assert machine.simulation.reports("fault") == ["exit"]
