"""`--device all` on paced devices. tools/measure-all-devices measures its speed."""

import numpy as np
import pytest

VIEW = ["--re=-0.6", "--im=0.3", "--radius=1", "--iterations=60", "--size=800x600"]


@pytest.fixture
def machine(simulate):
    machine = simulate("unequal-gpus")
    native, *paced = machine.survey()["devices"]
    machine.simulation.record_speeds([*paced, native])
    machine.run("render", *VIEW, "--device=fast", "-o", "alone.npy")
    return machine


def render_together(machine, faults):
    """Checks that no count differs from a single device's, and returns what was printed."""
    machine.simulation.set_faults("paced", faults)
    result = machine.run("render", *VIEW, "--device=all", "-o", "together.npy", timeout=60)
    assert np.array_equal(*(np.load(machine.folder / f"{n}.npy") for n in ("alone", "together")))
    return result.stderr


@pytest.mark.parametrize("name, id", [("Fast", "cl:0.0"), ("Middling", "cl:0.1")])
def test_survives_losing_the_leader_or_a_helper(machine, name, id):
    assert "failed" not in render_together(machine, [])
    printed = render_together(machine, [
        {"call": "clEnqueueNDRangeKernel", "device": name, "effect": "lose", "code": -36, "after": 1}])
    assert id in printed and "CL_INVALID_COMMAND_QUEUE (-36)" in printed
