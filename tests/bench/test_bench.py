"""`bench`: its rows, formats and errors. Nothing here depends on how fast anything is."""

import csv
import io
import json

import pytest

SMALL = ("bench", "--size", "96x54", "--quiet")
ONE_ROW = (*SMALL, "--scene", "home", "--device", "cpu", "--precision", "f64")
TIMES = ("frame_ms", "kernel_ms", "handover_ms", "reference_ms", "spread", "p99_ms")


def test_every_device_and_precision_has_a_checked_row(mandelscope):
    report = json.loads(mandelscope(*SMALL, "--json", "--baseline").stdout)
    if len(report["devices"]) < 2:
        pytest.skip("no OpenCL device")
    rows = {(row["scene"], row["device"], row["precision"]): row for row in report["results"]}
    other = report["devices"][1]["id"]
    for device in ("cpu", other):
        assert rows["home", device, "f64"]["reference_ms"] == 0
        assert rows["5e113", device, "f32"]["reference_ms"] > 0
    assert rows["home", other, "textbook-f32"]["peak_share"] > 0
    assert ("5e113", other, "textbook-f32") not in rows
    for row in rows.values():
        assert row["checked"] and row["runs"] > 0 and row["route"] == "none", row
        assert row["exact_pixels"] >= 10 or row["precision"].startswith("textbook"), row
        assert all(row[key] >= 0 for key in TIMES) and row["p99_ms"] >= row["frame_ms"]
        assert "% of this frame" in row["limited_by"]
    kinds = {(row["direction"], row["memory"]) for row in report["transfers"]}
    assert len(kinds) == 5 and all(row["gb_per_s"] > 0 for row in report["transfers"])
    assert [sentence.split()[0] for sentence in report["verdict"]] == ["Shallow", "Deep"]
    assert "no display" in report["notes"][0]


def test_a_display_brings_routes(mandelscope, display):
    (row,) = json.loads(mandelscope(*ONE_ROW, "--json", env={"DISPLAY": display}).stdout)["results"]
    assert (row["route"], row["width"], row["height"], row["checked"]) == ("copy", 96, 54, True)


def test_a_copy_in_uneven_bands_arrives_whole(mandelscope, display):
    result = mandelscope(*ONE_ROW, "--device", "pocl", "--size", "803x451", "--no-transfers",
                         "--json", env={"DISPLAY": display}, status=None)
    if "no device is called" in result.stderr:
        pytest.skip("no PoCL")
    (row,) = json.loads(result.stdout)["results"]
    assert (row["route"], row["height"], row["checked"]) == ("copy", 451, True)


def test_csv_and_markdown(mandelscope):
    (row,) = csv.DictReader(io.StringIO(mandelscope(*ONE_ROW, "--csv", "--no-shortcuts").stdout))
    assert (row["device"], row["checked"]) == ("cpu", "true") and float(row["peak_share"]) > 0
    assert "| home | cpu | none | f64 | 96x54 |" in mandelscope(*ONE_ROW, "--markdown").stdout


# PowerShell's > and Notepad both change a report's bytes.
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_compare_reads_an_earlier_report(mandelscope, tmp_path, encoding):
    old = {"scene": "home", "device": "cpu", "route": "none", "precision": "f64",
           "width": 96, "height": 54, "frame_ms": 1e9}
    (tmp_path / "old.json").write_text(json.dumps({"results": [old]}) + "\r\n", encoding)
    assert "-100.0%" in mandelscope(*ONE_ROW, "--compare", "old.json").stdout


@pytest.mark.parametrize("arguments, status, words", [
    (("--scene", "nowhere"), 2, "seahorse-1e4"),
    (("--device", "abacus"), 2, "abacus"),
    (("--size", "0x5"), 2, "0x5"),
    (("--compare", "missing.json"), 2, "missing.json"),
    (("--compare", "other.json"), 2, "not a report"),
    (("--route", "gl-sharing"), 1, "needs a display"),
])
def test_bad_requests_are_named(mandelscope, tmp_path, arguments, status, words):
    (tmp_path / "other.json").write_text('{"results": 3}')
    assert words in mandelscope("bench", *arguments, status=status).stderr
