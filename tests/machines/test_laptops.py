"""The laptops that most people have, as their systems are installed and with nothing configured."""

import json

import pytest

from pictures import HEIGHT, WIDTH, assert_alike, pixels_of
from simulation import describe

BEST = {"laptop-intel": ("Iris(R) Xe", "rusticl", "gl-sharing"),
        "laptop-amd": ("Radeon", "rusticl", "gl-sharing"),
        "laptop-hybrid": ("RTX 3060", "NVIDIA CUDA", "copy"),
        "laptop-apple": ("Apple M2", "Apple", "gl-sharing")}
PLACES = [[], ["--re=0", "--im=1", "--radius=1e-60", "--iterations=600"], ["--formula=tricorn"],
          ["--look=relief"]]


@pytest.fixture
def environment(environment):
    return {name: value for name, value in environment.items() if not name.startswith("RUSTICL_")}


@pytest.mark.parametrize("laptop", BEST)
def test_the_window_draws_on_the_best_gpu(simulate, laptop):
    machine = simulate(laptop)
    name, driver, route = BEST[laptop]
    for place in PLACES:
        view = [*place, f"--size={WIDTH}x{HEIGHT}", "--supersample=1"]
        machine.run(*view, "--hide-panel", "--screenshot=screen.png", "--exit-when-done",
                    "--status-file=status.json")
        status = json.loads((machine.folder / "status.json").read_text())
        [device] = [d for d in machine.survey()["devices"] if d["id"] == status["device"]]
        assert name in device["name"] and (device["driver"], status["route"]) == (driver, route)
        assert (status["fallbacks"], status["notices"], device["fp64_problem"]) == ([], [], "")
        machine.run("render", *view, "--device=cpu", "-o", "native.png")
        assert_alike(*(pixels_of(machine.folder / file) for file in ("screen.png", "native.png")))
    assert name in machine.render()


def test_the_users_own_list_for_rusticl_is_kept(simulate):
    machine = simulate("laptop-intel")
    report = machine.survey(env={"RUSTICL_ENABLE": "radeonsi"})
    assert [device["id"] for device in report["devices"]] == ["cpu"]
    assert "Add iris to RUSTICL_ENABLE" in report["problems"][-1]["advice"]


@pytest.mark.parametrize("driver", ["asahi", "freedreno", "panfrost"])
def test_mesas_own_defaults_stay_on(simulate, driver):
    description = describe("laptop-intel")
    description["drivers"][1]["platforms"][0]["devices"][0]["mesa_driver"] = driver
    assert simulate(description).device("Xe")["usable"]


@pytest.mark.parametrize("slow, fast", [(0, 1), (1, 0)])
def test_the_faster_of_two_drivers_for_one_card_is_used(simulate, slow, fast):
    description = describe("laptop-intel")
    own = {"name": "Intel(R) Iris(R) Xe Graphics [0x9a49]", "fp64": False, "draws_display": True}
    description["drivers"][0] = {"name": "intel", "platforms": [
        {"name": "Intel(R) OpenCL Graphics", "vendor": "Intel(R) Corporation", "devices": [own]}]}
    description["drivers"][slow]["platforms"][0]["devices"][0]["slowdown"] = 12
    machine = simulate(description)
    status = machine.window("--device=all")
    assert status["device_name"] == description["drivers"][fast]["platforms"][0]["devices"][0]["name"]
    assert status["helpers"] == ["cpu"]


def test_doubles_that_crash_the_compiler_cost_only_the_doubles(simulate):
    machine = simulate("12")
    machine.simulation.set_faults(*machine.simulation.drivers, [
        {"call": "clBuildProgram", "effect": "crash", "program": ["#define DOUBLES 1"]}])
    device = machine.device("840M")
    assert device["usable"] and not device["fp64"] and "it crashed" in device["fp64_problem"]
    assert "Doubles FAILED: it crashed" in machine.doctor()
    assert machine.window()["device"] == device["id"]
