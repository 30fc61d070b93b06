"""What AMD's, Intel's and Mesa's drivers do differently from NVIDIA's."""

import pytest

from simulation import describe

OPAQUE_FD, DMA_BUF = 0x2060, 0x2067


def one_driver(platform, vendor, devices, **rest):
    platforms = [{"name": platform, "vendor": vendor, "devices": devices}]
    return {"drivers": [{"name": "driver", "platforms": platforms}]} | rest


def test_amd_cards_go_by_their_board_names(simulate):
    cards = [{"name": chip, "board_name": board, "extensions": "cl_amd_device_attribute_query"}
             for chip, board in [("gfx1036", "AMD Radeon(TM) Graphics"),
                                 ("gfx1030", "AMD Radeon RX 6800 XT")]]
    display = {"vendor": "AMD", "renderer": "AMD Radeon RX 6800 XT (radeonsi, navi21, LLVM 19.1.7)"}
    machine = simulate(one_driver("AMD Accelerated Parallel Processing",
                                  "Advanced Micro Devices, Inc.", cards, display=display))
    assert [(device["name"], device["drives_display"]) for device in machine.survey()["devices"][1:]] == [
        ("AMD Radeon(TM) Graphics (gfx1036)", False), ("AMD Radeon RX 6800 XT (gfx1030)", True)]
    for name in ("radeon", "gfx1030"):
        machine.render("--device", name)


@pytest.mark.parametrize(("handles", "reason"), [
    ({"imported_handles": [DMA_BUF]}, "does not import opaque handles"),
    ({"linear_handles": [OPAQUE_FD]}, "only images that are not tiled"),
])
def test_memory_is_not_offered_in_a_form_that_the_driver_cannot_import(simulate, handles, reason):
    description = describe("every-route")
    description["drivers"][0]["platforms"][0]["devices"][0] |= handles
    device = simulate(description).survey(command="doctor")["devices"][1]
    assert device["routes"] == ["gl-sharing", "copy"]
    assert device["route_tests"]["external-memory"]["outcome"] == "absent"
    assert reason in device["route_tests"]["external-memory"]["message"]


def test_a_driver_that_cannot_be_loaded_has_the_loaders_reason(simulate, tmp_path):
    damaged = tmp_path / "libdamaged.so"
    damaged.write_text("not a library " * 20)
    drivers = [{"name": "damaged", "library": str(damaged)},
               {"name": "missing", "library": "libmissing.so"},
               {"name": "idle"}]
    problems = {p["driver"]: p["message"] for p in simulate({"drivers": drivers}).survey()["problems"]}
    assert "invalid ELF header" in problems["damaged.icd"]
    assert "No such file" in problems["missing.icd"]
    assert "found no hardware" in problems["idle.icd"]
