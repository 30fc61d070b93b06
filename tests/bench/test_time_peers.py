"""tools/time-peers, with small shell commands as the peers."""

import math
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

SCRIPT = Path(__file__).parents[2] / "tools" / "time-peers"


@pytest.fixture
def time_peers(binary, environment, tmp_path):
    def run(*arguments):
        return subprocess.run(
            [sys.executable, SCRIPT, "--program", binary, "--device", "cpu", "--size", "48x27", *arguments],
            env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False)

    return run


def test_peers_get_the_same_work_and_the_leads_follow_from_the_times(time_peers, tmp_path):
    result = time_peers(
        "--scene", "1e14", "--scene", "5e113", "--runs", "2",
        "--peer", "Logger", "sh -c 'echo {scene} {width} {height} {iterations} {radius} >> log; cp {kfr} .'",
        "--peer", "Sleeper", "sleep 0.2")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "log").read_text().splitlines() == (
        ["1e14 48 27 4036 2e-14"] * 3 + ["5e113 48 27 35494 4e-114"] * 3)
    assert "Iterations: 35494" in (tmp_path / "place.kfr").read_text()

    table, _, outputs = result.stdout.split("\n\n")
    assert f"Mandelscope wrote counts.npy ({48 * 27 * 8 + 128:,} bytes)" in outputs
    assert "place.kfr (" in outputs and "Sleeper wrote no file" in outputs
    headings, _, *rows, mean = ([cell.strip() for cell in line.split("|")[1:-1]]
                                for line in table.splitlines())
    assert headings[1:4] == ["Mandelscope", "Logger", "Sleeper"]
    leads = []
    for _, *cells in rows:
        ours, logger, sleeper, lead = (float(cell.rstrip("x")) for cell in cells)
        assert sleeper >= 0.2 and lead == approx(min(logger, sleeper) / ours, rel=0.02)
        leads.append(lead)
    assert float(mean[-1].rstrip("x")) == approx(math.sqrt(leads[0] * leads[1]), rel=0.02)


def test_a_scene_may_be_a_file_that_no_kfr_can_hold(time_peers, mandelscope, tmp_path):
    mandelscope("convert", "--formula", "sqr rot{5} add", "--iterations", 50, "-o", "turned.toml")
    result = time_peers("--scene", "turned.toml", "--runs", "1", "--peer", "Copier", "cp {f3} .")
    assert result.returncode == 0, result.stderr
    assert "| turned |" in result.stdout
    assert 'opcodes = "sqr rot{5} add"' in (tmp_path / "place.f3.toml").read_text()


@pytest.mark.parametrize("command, words", [("sh -c 'echo no licence >&2; exit 3'", "no licence"),
                                            ("./missing", "cannot run ./missing")])
def test_a_peer_that_fails_gets_no_time(time_peers, command, words):
    result = time_peers("--scene", "1e14", "--peer", "Broken", command)
    assert result.returncode == 1 and words in result.stderr and "1e14" not in result.stdout
