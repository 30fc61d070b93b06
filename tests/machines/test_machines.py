"""One test for each machine that broke another program. Each ends in checked pixels."""

import json

import numpy as np
import pytest

from pictures import assert_alike, pixels_on_screen
from simulation import describe


def drawn_by(status):
    return status["device_name"], status["route"]


def reasons(status):
    return " ".join(fallback["reason"] for fallback in status["fallbacks"])


def problems(machine):
    return {problem["driver"]: problem["message"] for problem in machine.survey()["problems"]}


def assert_same_deep_counts(machine, device):
    """Beyond the reach of floats, so that a device without doubles needs perturbation."""
    view = ["--re=-0.7436438870371587", "--im=0.1318259042053120", "--radius=1e-6", "--size=48x32",
            "--iterations=1500"]
    for name in ("cpu", device):
        machine.run("render", *view, "--device", name, "-o", f"{name}.npy")
    ours, native = (np.load(machine.folder / f"{name}.npy") for name in (device, "cpu"))
    assert len(np.unique(native)) > 20
    assert (abs(ours - native) <= 1).mean() > 0.9


def test_01_shares_with_the_geforce_and_shows_all_three(simulate):
    machine = simulate("01")
    assert drawn_by(machine.window("--route=gl-sharing")) == ("GeForce GT 750M", "gl-sharing")
    assert machine.device("Iris Pro")["routes"] == ["copy"]
    assert machine.device("i7-4870HQ")["routes"] == ["copy"]

    status, pictures = machine.panes("cl:0.0,cl:0.1,cl:0.2")
    assert [(pane["device"], pane["route"]) for pane in status["panes"]] == [
        ("cl:0.0", "copy"), ("cl:0.1", "copy"), ("cl:0.2", "gl-sharing")]
    for picture, expected in pictures:
        assert_alike(picture, expected)


def test_02_shares_with_the_iris_without_doubles(simulate):
    machine = simulate("02")
    status = machine.window("--route=gl-sharing", "--precision=f64")
    assert (*drawn_by(status), status["precision"]) == ("Iris Pro", "gl-sharing", "f32")
    assert "no doubles" in reasons(status)
    assert not machine.device("GeForce")["drives_display"]
    assert_same_deep_counts(machine, "iris")


def test_03_tells_twins_apart_and_shows_the_failed_build(simulate):
    machine = simulate("03")
    report = machine.survey(command="doctor")
    _, xeon, idle, drawing = report["devices"]
    assert not xeon["usable"] and "CL_DEVICE_NOT_AVAILABLE (-2)" in xeon["reason"]
    assert "compiler service" in xeon["compute_test"]["build_log"]
    assert (idle["drives_display"], drawing["drives_display"]) == (False, True)
    assert idle["compute_test"]["verdict"]["outcome"] == "passed" and drawing["same_as"] is None
    assert machine.window("--route=gl-sharing")["device"] == drawing["id"]
    status = machine.window("--keep-display-free")
    assert (status["device"], status["route"]) == (idle["id"], "copy")


def test_04_stays_within_old_limits_and_names_the_missing_card(simulate):
    machine = simulate("04")
    text = machine.doctor()
    assert "10de:06dd) at 0000:06:00.0, and no OpenCL driver serves it" in text
    assert "1002:6898" not in text
    assert "RGBA: " in text and "UNORM_INT8" in text and "Unknown" not in text
    assert drawn_by(machine.window()) == ("ATI Radeon HD 5870", "gl-sharing")
    machine.render("--device=X5650")
    assert_same_deep_counts(machine, "radeon")
    # These counts alone would take more than its largest allocation.
    machine.run("render", "--device=radeon", "--size=8400x2100", "--re=3", "--radius=0.01",
                "--iterations=9", "-o", "wide.npy")
    assert (np.load(machine.folder / "wide.npy", mmap_mode="r")[::7, ::7] == 4).all()
    (machine.folder / "wide.npy").unlink()


def test_05_looks_past_the_first_platform(simulate):
    machine = simulate("05")
    status = machine.window()
    assert (status["device"], status["route"]) == ("cl:1.0", "gl-sharing")
    assert "cl:1.0" in machine.render()


def bench_rows(machine, *options):
    report = json.loads(machine.run("bench", "--json", "--scene=home", "--size=320x240",
                                    "--precision=f32", *options).stdout)
    assert report["results"] and all(row["checked"] for row in report["results"])
    return report


def assert_clock_is_flagged(machine, name):
    device = machine.device(name)
    assert "wall clock" in device["reason"]
    report = bench_rows(machine, "--device", device["id"], "--route=copy")
    for row in report["results"]:
        assert any("wall clock" in warning for warning in row["warnings"])
        assert 0 < row["kernel_ms"] <= row["frame_ms"]
    assert report["transfers"] and all(row["gb_per_s"] > 0 for row in report["transfers"])
    return report


def test_06_flags_clocks_that_disagree(simulate):
    machine = simulate("06")
    report = assert_clock_is_flagged(machine, "GTX 275")
    assert any("wall clock" in row["warning"] for row in report["transfers"])
    assert drawn_by(machine.window()) == ("GeForce GTX 275", "gl-sharing")


def test_07_takes_the_faster_gpu_after_timing_both_once(simulate):
    machine = simulate("07")
    assert "GTX 1650" in machine.render()
    status = machine.window()
    assert (*drawn_by(status), status["fallbacks"]) == ("NVIDIA GeForce GTX 1650", "copy", [])
    machine.simulation.clear_reports()
    assert all("a test frame took" in machine.device(name)["reason"] for name in ("UHD", "GTX"))
    assert machine.simulation.reports("loaded") == []
    # Both of its routes were timed, and here they are equally fast, so either may have won.
    status = machine.window("--device=uhd")
    assert status["device_name"] == "Intel(R) UHD Graphics 630"
    assert status["route"] == "gl-sharing" or "times as fast as gl-sharing" in status["explanation"]


def test_07_moves_to_a_faster_device_once_the_panel_has_timed_it(simulate, open_window):
    description = describe("07")
    del description["drivers"][1]
    window = open_window(simulate(description), "--size=480x720")
    window.done(lambda status: status["route"] == "gl-sharing")
    window.done(lambda status: not status["probing"])
    window.keys("t")
    window.wait(lambda status: any("times as fast" in notice for notice in status["notices"]))
    assert window.done(lambda status: status["route"] == "copy")["device"] == "cpu"


def test_08_takes_the_next_route_and_prints_the_unknown_code(simulate):
    status = simulate("08").window()
    assert drawn_by(status) == ("NVIDIA GeForce RTX 4070 Ti", "external-memory")
    assert "clCreateContext failed with unknown error (-9999)" in reasons(status)


def test_09_copies_when_the_texture_is_refused(simulate):
    status = simulate("09").window()
    assert drawn_by(status) == ("Intel(R) Arc(TM) B580 Graphics", "copy")
    assert "clCreateFromGLTexture failed with CL_INVALID_GL_OBJECT (-60)" in reasons(status)


def test_10_catches_a_wrong_picture(simulate):
    status = simulate("10").window()
    assert drawn_by(status) == ("Intel(R) Arc(TM) A770 Graphics", "copy")
    assert "test pattern came back wrong" in reasons(status)


def test_11_matches_by_uuid(simulate):
    machine = simulate("11")
    assert drawn_by(machine.window("--route=gl-sharing")) == ("Intel(R) Graphics [0x46a6]", "gl-sharing")
    assert "UUID" in machine.device("0x46a6")["reason"]
    assert not machine.device("0x5693")["drives_display"]


def test_12_shares_by_the_call_of_opencl_1_1(simulate):
    machine = simulate("12")
    assert drawn_by(machine.window()) == ("GeForce 840M", "gl-sharing")
    assert machine.simulation.calls()["clCreateFromGLTexture2D"] > 0


def test_13_leaves_one_of_two_quarrelling_drivers_out(simulate):
    machine = simulate("13")
    status = machine.window()
    assert status["route"] == "gl-sharing" or "beside" in reasons(status)
    [(driver, message)] = problems(machine).items()
    [other] = {"amdocl64.icd", "mesa.icd"} - {driver}
    assert "crashed" in message and f"beside {other}, though it works alone" in message
    assert status["device_name"] == "gfx1031"


def test_14_draws_while_a_driver_hangs_and_waits_for_it_once(simulate, open_window):
    machine = simulate("14")
    window = open_window(machine)
    status = window.wait(lambda status: status["first_picture_ms"] > 0)
    assert status["probing"] and status["device"] == "cpu"
    status = window.done(lambda status: not status["probing"])
    assert "hung while listing devices" in reasons(status)
    assert window.quit() == 0

    machine.simulation.clear_reports()
    assert "hung" in problems(machine)["stray.icd"]
    assert "--retry" in machine.doctor()
    assert drawn_by(machine.window()) == ("Intel(R) Iris(R) Xe Graphics", "gl-sharing")
    assert machine.simulation.reports("fault") == []


def test_15_lists_the_drivers_that_gave_nothing(simulate):
    machine = simulate("15")
    assert drawn_by(machine.window()) == ("NVIDIA GeForce RTX 3060", "gl-sharing")
    found = problems(machine)
    assert found.keys() == {"amdocl64.icd", "intel.icd"}
    assert "gave no" in found["amdocl64.icd"] and "libigdrcl-removed.so" in found["intel.icd"]


def test_16_uses_a_gpu_that_is_listed_twice_once(simulate):
    machine = simulate("16")
    _, first, second = machine.survey()["devices"]
    assert (first["same_as"], second["same_as"]) == (None, first["id"])
    status = machine.window("--device=all")
    assert status["device"] == first["id"] and status["helpers"] == ["cpu"]


def test_17_uses_the_wall_clock(simulate):
    machine = simulate("17")
    for name in ("M1 Pro", "780M"):
        assert_clock_is_flagged(machine, name)
        status = machine.window("--device", name)
        assert name in status["device_name"] and 0 < status["kernel_ms"] <= status["frame_ms"]


def test_18_keeps_the_view_when_the_device_is_lost(simulate, open_window):
    machine = simulate("18")
    window = open_window(machine)
    before = window.done(lambda status: status["route"] == "gl-sharing")
    machine.simulation.trigger()
    window.keys("Right")
    after = window.done(lambda status: status["view"] != before["view"])
    assert "CL_INVALID_COMMAND_QUEUE (-36)" in window.messages()
    assert after["device_name"] == "GeForce GTX 1060"
    assert float(after["view"]["re"]) == pytest.approx(float(before["view"]["re"]) + 0.2)

    window.keys("Left")
    window.done(lambda status: status["view"] != after["view"] and not status["moving"])
    window.keys("Tab", "Tab")  # Hiding the controls clears the notice away.
    back = window.done(lambda status: status["size"] == before["size"] and not status["notices"])
    assert (back["route"], back["fallbacks"]) == ("gl-sharing", [])
    assert_alike(pixels_on_screen(window), machine.native_picture)
    assert window.quit() == 0
    assert machine.simulation.offences() == []


def test_19_runs_with_no_driver(simulate):
    machine = simulate("19")
    status = machine.window()
    assert status["device"] == "cpu" and "-1001" in reasons(status)
    assert "The processor needs none" in machine.doctor()
    machine.render()


def test_20_counts_past_the_loops_that_rusticl_cuts_short(simulate):
    machine = simulate("20")
    if len(machine.survey()["devices"]) == 1:
        pytest.skip("rusticl is not installed")
    # Just outside the cusp, a count is close to pi over the root of the distance.
    machine.run("render", "--device=llvmpipe", "--re=0.2500000001", "--im=0", "--radius=1e-22",
                "--size=4x4", "--iterations=1000000", "-o", "cusp.npy")
    assert np.load(machine.folder / "cusp.npy") == pytest.approx(314159, rel=0.01)
    assert machine.window("--device=llvmpipe")["device"] == "cl:0.0"
