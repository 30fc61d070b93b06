"""A film's stops, the kinds of file that it can be, and what it needs."""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 96, 54
SMALL = ["-q", "--device=cpu", f"--size={WIDTH}x{HEIGHT}"]
DIVE = ["video", *SMALL, "--location=seahorse-1e4", "--seconds=1", "--fps=10"]
DOCS = Path(__file__).parents[2] / "docs"


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"), int)


@pytest.fixture
def frames(mandelscope, tmp_path):
    """Makes a film as pictures, and returns their pixels."""

    def make(*arguments):
        for old in tmp_path.glob("f-*.png"):
            old.unlink()
        mandelscope(*arguments, "-o", "f.png")
        return np.array([pixels(path) for path in sorted(tmp_path.glob("f-*.png"))])

    return make


@pytest.fixture
def still(mandelscope, tmp_path):
    def render(*arguments):
        mandelscope("render", *SMALL, "--supersample=3", *arguments, "-o", "still.png")
        return pixels(tmp_path / "still.png")

    return render


def decoded(path):
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24",
                                   "-sws_flags", "accurate_rnd+full_chroma_int", "-"])
    return np.frombuffer(raw, np.uint8).reshape(-1, HEIGHT, WIDTH, 3).astype(int)


def streams(path):
    return json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]))["streams"]


def test_each_stop_is_as_it_was_composed(mandelscope, frames, still, tmp_path):
    stops = [["--re=-0.2", "--im=0.8", "--radius=0.6", "--palette=ember", "--rotation=20"],
             ["--re=-0.1", "--im=0.95", "--radius=0.2", "--look=furnace", "--reflect"],
             ["--re=-1.25", "--im=0.1", "--radius=0.3", "--mapping=histogram", "--lighting=0.5", "--rotation=-70"]]
    text = 'format = "mandelscope-film"\nfps = 4\n'
    for number, options in enumerate(stops):
        mandelscope("convert", *options, "-o", f"{number}.toml")
        text += f'[[stop]]\nplace = "{number}.toml"\nseconds = 2\nhold = 1\n'
    (tmp_path / "a.toml").write_text(text + "spin = 0.5\n")
    film = frames("video", *SMALL, "--film=a.toml")
    for number, frame in enumerate(film[[0, 14, -1]]):
        assert abs(frame - still(f"{number}.toml")).mean() < 5
    for frame in frames("video", *SMALL, "--film=a.toml", "--palette=ink", "--range=0:1"):
        assert np.ptp(frame, axis=2).max() < 12


def test_a_cycle_loops_without_a_stutter(frames):
    film = frames("video", *SMALL, "--from=home", "--location=home", "--cycle=1", "--seconds=2", "--fps=12")
    steps = abs(film - np.roll(film, 1, axis=0)).mean((1, 2, 3))
    assert len(film) == 24
    assert 0.7 < steps[0] / steps[1] < 1.4 and 0.7 < steps[0] / steps[-1] < 1.4


def test_a_lock_keeps_the_places_fit_in_other_views(mandelscope, frames, still):
    place = ["--location=seahorse-1e4", "--lock"]
    assert np.array_equal(still(*place), still("--location=seahorse-1e4"))
    assert "fit.low" in mandelscope("convert", *place).stdout
    mandelscope("convert", *place[:1], "--radius=0.01", "-o", "start.toml")
    first = frames(*DIVE, "--lock", "--from=start.toml")[0]
    assert abs(first - still(*place, "--radius=0.01")).mean() < 8 < abs(first - still("start.toml")).mean() / 3


def test_a_range_has_the_films_own_frames(mandelscope, frames, tmp_path):
    whole = frames(*DIVE)
    assert np.array_equal(frames(*DIVE, "--range=0.3:0.7"), whole[3:7])
    assert (tmp_path / "f-000004.png").exists()
    assert "none of the film's frames" in mandelscope(*DIVE, "--range=2:3", "-o", "a.y4m", status=2).stderr


def test_motion_blur_is_the_mean_light_while_the_shutter_is_open(frames):
    job = ["video", *SMALL, "--radius=0.5", "--im=0.3", "--lock", "--easing=linear", "--seconds=1"]
    sharp, blurred = frames(*job, "--fps=5")[2], frames(*job, "--fps=5", "--shutter=180")[2]
    mean = 255 * (((frames(*job, "--fps=129")[56:73] / 255) ** 2.2).mean(axis=0)) ** (1 / 2.2)
    assert abs(blurred - mean).mean() < 1.5 and abs(sharp - mean).mean() > 3


@pytest.mark.parametrize("options", [[], ["--look=relief", "--spin=0.3", "--shutter=180"]])
def test_a_device_makes_the_processors_frames(mandelscope, frames, options):
    if "cl:0.0" not in mandelscope("devices").stdout:
        pytest.skip("there is no OpenCL device")
    job = [*DIVE, "--location=home", "--radius=0.2", "--im=0.2", "--precision=f32", *options]
    assert abs(frames(*job) - frames(*job, "--device=cl:0.0")).mean() < 0.2
    native, device = (np.frombuffer(mandelscope(*job, name, "-o", "-", text=False).stdout, np.uint8).astype(int)
                      for name in ("--device=cpu", "--device=cl:0.0"))
    assert abs(native - device).mean() < 0.2


# Outside the set there is no fine detail for an encoder to lose, so only its colours can be wrong.
SMOOTH = ["--location=home", "--re=3", "--im=3", "--radius=1", "--palette=carnival", "--from=start.toml"]


@pytest.mark.needs("ffmpeg", "ffprobe")
@pytest.mark.parametrize("name, options, codec, pixel_format", [
    ("a.mp4", [], "h264", "yuv420p"), ("a.mov", [], "prores", "yuv422p10le"), ("a.mkv", [], "hevc", "yuv420p10le"),
    ("a.webm", [], "vp9", "yuv420p"), ("a.gif", [], "gif", "bgra"), ("a.y4m", [], "rawvideo", "yuv420p"),
    ("a.mkv", ["--codec=ffv1", "--depth=16"], "ffv1", "yuv420p10le"),
    ("a.mov", ["--codec=qtrle"], "qtrle", "rgb24"), ("a.mp4", ["--codec=mpeg4", "--quality=1"], "mpeg4", "yuv420p")])
def test_each_kind_of_file_has_the_right_colours(mandelscope, frames, tmp_path, name, options, codec, pixel_format):
    mandelscope("convert", *SMOOTH[:-1], "--radius=1.5", "-o", "start.toml")
    job = [*DIVE, *SMOOTH, "--seconds=2.5", "--fps=4"]
    made = mandelscope(*job, *options, "-o", name, status=None)
    if "Unknown encoder" in made.stderr:
        pytest.skip(made.stderr)
    [video] = streams(tmp_path / name)
    assert (video["codec_name"], video["pix_fmt"]) == (codec, pixel_format)
    assert video.get("color_space") == "bt709" or codec in ("gif", "rawvideo", "qtrle")
    assert abs(decoded(tmp_path / name) - frames(*job)).mean() < 2.2
    assert codec != "gif" or Image.open(tmp_path / name).info["loop"] == 0


@pytest.mark.needs("ffmpeg", "ffprobe")
def test_the_manuals_pipe_has_the_right_colours_and_tags(mandelscope, frames, tmp_path):
    mandelscope("convert", *SMOOTH[:-1], "--radius=1.5", "-o", "start.toml")
    manual = (DOCS / "posters-and-videos.md").read_text(encoding="utf-8").replace("\\\n", "")
    [command] = [line.split("| ")[1].split() for line in manual.splitlines() if "-o - | ffmpeg" in line]
    piped = mandelscope(*DIVE, *SMOOTH, "-o", "-", text=False).stdout
    expected = frames(*DIVE, *SMOOTH)
    for words in ["ffmpeg", "-i", "-", "plain.mkv"], command:
        subprocess.run(words, input=piped, cwd=tmp_path, check=True, capture_output=True)
        assert abs(decoded(tmp_path / words[-1]) - expected).mean() < 2.5
    assert streams(tmp_path / command[-1])[0]["color_space"] == "bt709"


@pytest.mark.needs("ffmpeg")
@pytest.mark.parametrize("options, cause", [
    ("--codec=libnothing -o a.mkv", "libnothing"), ("--codec=ffv1 -o a.webm", "ffv1"), ("--codec=-y -o a.mkv", "-y"),
    ("--quality=99 -o a.mp4", "0 to 51"), ("--quality=5 -o a.mov", "one quality"), ("--codec=ffv1 -o a.y4m", "--codec"),
    ("--fps=60 -o a.gif", "50 frames"), ("--julia-path=circle -o a.y4m", "needs a Julia set")])
def test_an_impossible_choice_is_named_before_any_work(mandelscope, tmp_path, options, cause):
    assert cause in mandelscope(*DIVE, "--seconds=9999", *options.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_dry_run_tells_the_needs_and_writes_nothing(mandelscope, tmp_path):
    lines = mandelscope(*DIVE, "--dry-run", "-o", "a.y4m").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["length", "memory", "disk", "time"]
    assert "10 frames" in lines[0] and "78 kB of output" in lines[2]
    assert not list(tmp_path.iterdir())


@pytest.mark.posix
def test_a_film_that_cannot_fit_is_refused_at_once(mandelscope, tmp_path):
    resource = pytest.importorskip("resource")

    def in_4_gb():
        resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))

    if mandelscope("--version", status=None, preexec_fn=in_4_gb).returncode != 0:
        pytest.skip("this build cannot start in 4 GB of addresses")
    job = ["video", "--device=cpu", "--location=1e14", "--look=relief", "--spin=1", "--seconds=86400"]
    needs = mandelscope(*job, "--size=3840x2160", "--dry-run", "-o", "a.y4m", status=2, preexec_fn=in_4_gb)
    assert float(needs.stdout.split("memory  about ")[1].split(" GB")[0]) < 2.5 and "GB of disk" in needs.stderr
    assert "GB of memory" in mandelscope(*job, "--size=7680x4320", "-o", "-", status=2, preexec_fn=in_4_gb).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["deep-zoom", "julia-loop", "moving-parameter"])
def test_the_manuals_films_are_made(frames, name):
    film = frames("video", *SMALL, "--film", DOCS / f"films/{name}.film.toml", "--fps=1", "--size=32x18", "--range=:9")
    assert len(film) == 9 and abs(film[0] - film[-1]).mean() > 5


@pytest.mark.skipif(sys.platform != "linux", reason="it counts by inotify")
@pytest.mark.posix
def test_bookmarks_are_read_once_for_all_stops(environment, mandelscope, tmp_path):
    bookmark = Path(environment["XDG_CONFIG_HOME"]) / "mandelscope" / "bookmarks" / "1.json"
    bookmark.parent.mkdir(parents=True)
    bookmark.write_text(json.dumps({"format": 1, "name": "mine", "location": mandelscope("convert").stdout}))
    (tmp_path / "a.toml").write_text('format = "mandelscope-film"\n' + '[[stop]]\nplace = "mine"\n' * 100)
    libc, opened_or_closed, event_bytes = ctypes.CDLL(None), 0x30, 16
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", 0) as events:
        libc.inotify_add_watch(events.fileno(), bytes(bookmark), opened_or_closed)
        mandelscope("video", *SMALL, "--film=a.toml", "--range=:0.1", "-o", "a.y4m")
        assert len(events.read(10**5)) == 2 * event_bytes
