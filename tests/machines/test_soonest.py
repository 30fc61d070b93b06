"""Without a window, `auto` begins on the native engine and brings a GPU in when that pays."""

import json
from pathlib import Path

import numpy as np
import pytest

# On one thread, this is reckoned to take several times as long as the driver's start below.
LONG = ["--re=-0.7436439", "--im=0.1318259", "--radius=2e-5", "--iterations=3000", "--size=600x400", "--threads=1"]
FILM = ["video", "--re=-0.1011", "--im=0.9563", "--radius=0.01", "--iterations=200", "--size=320x180",
        "--seconds=4", "--fps=10"]


@pytest.fixture
def machine(simulate):
    machine = simulate("laptop-intel")
    machine.environment["MANDELSCOPE_DRIVER_START_MS"] = "1"
    return machine


def probe_files(machine):
    return list(Path(machine.environment["XDG_CACHE_HOME"]).glob("mandelscope/probe/*.json"))


def pretend_gpu_rate(machine, rate):
    """The simulated GPU is really as slow as the processor, and the probe has measured that."""
    machine.render("--device=iris")
    [path] = probe_files(machine)
    findings = json.loads(path.read_text())
    for trial in findings["value"]["trials"].values():
        trial["f32_rate"] = rate
    path.write_text(json.dumps(findings))
    machine.simulation.clear_reports()


def draw(machine, *options):
    report = json.loads(machine.run("render", *LONG, *options, "--json", "-o", "a.npy").stdout)
    return report, np.load(machine.folder / "a.npy")


@pytest.mark.parametrize("job", [["render", "--location=5e113", "--size=640x360", "-o", "-"],
                                 ["render", "--size=320x200", "-o", "-"],
                                 [*FILM, "--size=64x36", "-o", "-"]])
def test_a_short_job_loads_no_driver_and_starts_no_probe(machine, job):
    del machine.environment["MANDELSCOPE_DRIVER_START_MS"]
    assert machine.run(*job, text=False).stdout == machine.run(*job, "--device=cpu", text=False).stdout
    assert machine.simulation.reports("loaded") == [] and probe_files(machine) == []


def test_a_gpu_joins_at_the_same_row_however_late_it_is(machine):
    pretend_gpu_rate(machine, 1e13)
    report, counts = draw(machine)
    row = report["cpu_rows"]
    assert report["device"] != "cpu" and 0 < row < 200
    native, gpu = (draw(machine, f"--device={name}")[1] for name in ("cpu", "iris"))
    assert np.array_equal(counts[:row], native[:row]) and not np.array_equal(counts[:row], gpu[:row])
    assert (counts[row:] == gpu[row:]).mean() > 0.99 and not np.array_equal(counts[row:], native[row:])

    machine.simulation.set_faults("rusticl", [{"call": "clCreateContext", "effect": "wait", "seconds": 1}])
    assert np.array_equal(draw(machine)[1], counts)


def test_a_gpu_that_started_during_the_orbit_draws_every_row(machine):
    pretend_gpu_rate(machine, 1e13)
    machine.environment["MANDELSCOPE_DRIVER_START_MS"] = "30"
    report = json.loads(machine.run("render", "--location=5e113", "--size=800x450", "--threads=1", "--json",
                                    "-o", "a.npy").stdout)
    assert report["device"] != "cpu" and report["cpu_rows"] == 0


@pytest.mark.parametrize("faults", [
    [{"call": "clCreateContext"}], [{"call": "clEnqueueNDRangeKernel", "effect": "crash"}],
    [{"call": "clEnqueueNDRangeKernel"}, {"call": "clReleaseContext", "effect": "hang"}]])
def test_the_native_engine_finishes_when_the_gpu_fails_to_join(machine, faults):
    pretend_gpu_rate(machine, 1e13)
    machine.simulation.set_faults("rusticl", faults)
    report, counts = draw(machine)
    assert report["device"] == "cpu" and machine.simulation.reports("fault")
    assert np.array_equal(counts, draw(machine, "--device=cpu")[1])


def test_a_gpu_that_is_slower_than_the_processor_is_left_out(machine):
    pretend_gpu_rate(machine, 1e9)
    report, _ = draw(machine)
    assert (report["device"], report["cpu_rows"]) == ("cpu", 400)


def test_small_pictures_together_repay_a_start(machine):
    pretend_gpu_rate(machine, 1e13)
    machine.run("convert", *LONG[:4], "-o", "place.toml")

    def devices(count):
        printed = machine.run("render", *["place.toml"] * count, "--size=64x48", "--threads=1", "--json",
                              "-o", "{name}.npy").stdout
        return [json.loads(line)["device"] for line in printed.splitlines()]

    assert devices(1) == ["cpu"]
    used = devices(60)
    assert used[0] == "cpu" != used[40]


def test_shards_agree_whatever_threads_they_have(machine):
    pretend_gpu_rate(machine, 1e13)
    machine.environment["MANDELSCOPE_DRIVER_START_MS"] = "50"
    film = machine.folder / "a.y4m"
    machine.run(*FILM, "--threads=1", "-o", film)
    whole = film.read_bytes()
    assert machine.simulation.reports("loaded")
    machine.run(*FILM, "--threads=1", "--shard=1/2", "-o", film)
    machine.run(*FILM, "--shard=2/2", "-o", film)
    machine.run("video", "--join", "-o", film)
    assert film.read_bytes() == whole

    # The first run's threads decide, even when this one alone would be long enough for the GPU.
    machine.run(*FILM, "--threads=1", "--shard=1/2", "-o", film)
    (machine.folder / "a.y4m.parts/threads").write_text("4096\n")
    machine.simulation.clear_reports()
    machine.run(*FILM, "--threads=1", "--shard=2/2", "-o", film)
    assert machine.simulation.reports("loaded") == []


def test_nobody_waits_for_a_driver_to_close(machine):
    machine.render("--device=iris")
    del machine.environment["MANDELSCOPE_CLOSE_DRIVERS"]
    machine.simulation.set_faults("rusticl", [{"call": "exit", "effect": "hang"}])
    assert "Iris" in machine.render("--device=iris")
    piped = machine.run("render", "--device=iris", "--size=32x18", "-o", "-", text=False).stdout
    assert piped[-8:-4] == b"IEND"
    assert machine.simulation.reports("fault") == []
