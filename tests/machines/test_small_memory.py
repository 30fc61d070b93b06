"""Devices with little memory, and devices with less than they say."""

import json

import pytest

from pictures import assert_alike, pixels_of
from simulation import describe


def small_gpu(simulate, **memory):
    description = describe("every-route")
    description["drivers"][0]["platforms"][0]["devices"][0] |= {"fp64": False} | memory
    return simulate(description)


def test_a_lit_4k_window_fits_in_512_mb(simulate):
    machine = small_gpu(simulate, memory_mb=512, allocation_mb=128, unified_memory=True)
    machine.run("--size=3840x2160", "--look=relief", "--iterations=50", "--supersample=1", "--hide-panel",
                "--exit-when-done", "--status-file=status.json")
    status = json.loads((machine.folder / "status.json").read_text())
    assert (status["device"], status["size"], status["fallbacks"]) == ("cl:0.0", [3840, 2160], [])


@pytest.mark.parametrize("memory", [
    {"memory_mb": 24, "allocation_mb": 6},
    {"available_mb": 12},
    {"available_mb": 12, "allocates_lazily": True},
])
def test_a_picture_is_drawn_in_pieces_that_fit(simulate, memory):
    machine = small_gpu(simulate, **memory)
    view = ["--re=0", "--im=1", "--radius=1e-60", "--iterations=600", "--look=relief", "--size=1000x700",
            "--supersample=1"]
    assert "not using" not in machine.run("render", *view, "--device=h200", "-o", "found.png").stderr
    assert bool(machine.simulation.reports("refused")) == ("available_mb" in memory)
    machine.run("render", *view, "--device=cpu", "-o", "native.png")
    assert_alike(*(pixels_of(machine.folder / file) for file in ("found.png", "native.png")))


def test_a_window_that_cannot_fit_goes_to_the_next_device(simulate):
    machine = small_gpu(simulate, memory_mb=8, allocation_mb=6)
    machine.run("--size=1000x700", "--route=copy", "--exit-when-done", "--status-file=status.json")
    status = json.loads((machine.folder / "status.json").read_text())
    assert status["device"] == "cpu" and " MB" in status["fallbacks"][0]["reason"]
    assert machine.device("H200")["usable"]
