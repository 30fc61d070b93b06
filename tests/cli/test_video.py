"""Zoom videos: their frames, and making them in pieces."""

import json
import signal
import subprocess
import time
import wave

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 128, 72
VIEW = ["--device", "cpu", "--location", "1e14", "--size", f"{WIDTH}x{HEIGHT}"]
JOB = ["video", *VIEW, "--seconds", "3", "--fps", "30"]


def luma(path):
    frames = np.frombuffer(path.read_bytes().split(b"\n", 1)[1], np.uint8)
    frames = frames.reshape(-1, len("FRAME\n") + WIDTH * HEIGHT * 3 // 2)
    return frames[:, 6 : 6 + WIDTH * HEIGHT].reshape(-1, HEIGHT, WIDTH).astype(float)


@pytest.mark.parametrize("colours", [[], ["--edges", "0.5", "--lighting", "0.6"]])
def test_the_last_frame_is_the_view(mandelscope, tmp_path, colours):
    view = [*VIEW, "--location", "home", "--im", "0.3", "--rotation", "20", *colours]
    mandelscope("video", *view, "--seconds", "1", "--fps", "5", "-o", "a.y4m")
    mandelscope("render", *view, "--supersample", "3", "-o", "a.png")
    still = 16 + 219 / 255 * np.asarray(Image.open(tmp_path / "a.png")) @ [0.299, 0.587, 0.114]
    frames = luma(tmp_path / "a.y4m")
    assert len(frames) == 5
    assert np.mean(abs(frames[-1] - still)) < 4
    assert np.mean(abs(frames[0] - still)) > 10


def test_locked_colours_stay_with_their_points_while_the_zoom_nears_them(mandelscope, tmp_path):
    (tmp_path / "a.kfr").write_text("Re: 0.5\nIm: 0.1\nZoom: 200\nIterDiv: 0.01\nColors: 0,0,0,255,255,255,\n")
    mandelscope("video", "a.kfr", "--device", "cpu", "--size", f"{WIDTH}x{HEIGHT}",
                "--seconds", "1", "--fps", "30", "-o", "a.y4m")
    frames = luma(tmp_path / "a.y4m")

    def enlarged(frame, share):
        box = np.array([1 - share, 1 - share, 1 + share, 1 + share]) * ([WIDTH, HEIGHT] * 2) / 2
        picture = Image.fromarray(frame.astype(np.float32))
        return np.asarray(picture.resize((WIDTH, HEIGHT), Image.BICUBIC, tuple(box)))

    for earlier, later in [(10, 15), (15, 20), (20, 29)]:
        misfits = [np.median(abs(enlarged(frames[earlier], share) - frames[later]))
                   for share in np.geomspace(1, 0.1, 100)]
        print(min(misfits), misfits[0])
        assert min(misfits) < 2
        assert min(misfits) < misfits[0] / 4


FILM = """
format = "mandelscope-film"
fps = 10
cycle = 1
[[stop]]
place = "home"
[[stop]]
place = "middle.toml"
seconds = 1.5
spin = 1
hold = 0.5
[[stop]]
view = { re = "-1.25", im = "0.03", radius = "0.05", rotation = 30, iterations = 200 }
seconds = 1
[colouring]
lighting = 0.6
distance = "analytic"
"""


def test_a_film_starts_and_ends_on_its_views_and_holds_between(mandelscope, tmp_path):
    small = ["--device", "cpu", "--size", f"{WIDTH}x{HEIGHT}", "--lighting", "0.6"]
    (tmp_path / "a.toml").write_text(FILM)
    mandelscope("convert", "--re", "-0.1", "--im", "0.9", "--radius", "0.1", "-o", "middle.toml")
    mandelscope("video", "--film", "a.toml", *small, "-o", "f.png")
    frames = [np.asarray(Image.open(path), int) for path in sorted(tmp_path.glob("f-*.png"))]
    assert len(frames) == 30 and not (tmp_path / "f.png.parts").exists()
    end = ["--re", "-1.25", "--im", "0.03", "--radius", "0.05", "--rotation", "30", "--iterations", "200"]
    for frame, view in (frames[0], ["--location", "home"]), (frames[-1], end):
        mandelscope("render", *small, *view, "--supersample", "3", "-o", "still.png")
        assert abs(frame - np.asarray(Image.open(tmp_path / "still.png"))).mean() < 5
    # In the hold the set stands still, and only the colours flow.
    inside = [frame.sum(axis=2) == 0 for frame in frames]
    assert np.array_equal(inside[15], inside[19]) and not np.array_equal(inside[12], inside[15])
    assert abs(frames[15] - frames[19]).mean() > 10


@pytest.mark.parametrize("mirror", [[], ["--reflect"]])
def test_a_turned_frame_is_lit_as_a_still_is(mandelscope, tmp_path, mirror):
    view = [*VIEW, "--location", "home", "--im", "0.3", "--lighting", "1", *mirror]
    mandelscope("convert", *view[2:4], *view[6:], "--rotation", "-72", "-o", "a.toml")
    mandelscope("video", *view, "--from", "a.toml", "--seconds", "1", "--fps", "5", "-o", "f.png")
    mandelscope("render", *view, "--rotation", "-36", "--supersample", "3", "-o", "still.png")
    middle, still = (np.asarray(Image.open(tmp_path / name), int) for name in ("f-000003.png", "still.png"))
    assert abs(middle - still).mean() < 5


def test_zooming_out_gives_the_frames_backward(mandelscope, tmp_path):
    job = [*JOB, "--location", "seahorse-1e4", "--seconds", "1", "--fps", "6"]
    mandelscope(*job, "-o", "in.y4m")
    mandelscope(*job, "--zoom-out", "-o", "out.y4m")
    assert abs(luma(tmp_path / "in.y4m")[::-1] - luma(tmp_path / "out.y4m")).mean() < 0.1


@pytest.mark.needs("ffmpeg", "ffprobe")
def test_an_mp4_takes_a_television_rate_and_sound(mandelscope, tmp_path):
    with wave.open(str(tmp_path / "-a b.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(np.sin(np.arange(8000.0)).astype(np.float16).tobytes())
    mandelscope(*JOB, "--fps", "29.97", "--sound", "-a b.wav", "-o", "a.mp4")
    video, audio = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "a.mp4"], cwd=tmp_path))["streams"]
    assert (video["r_frame_rate"], video["nb_frames"]) == ("30000/1001", "90")
    assert float(audio["duration"]) == pytest.approx(3.003, abs=0.05)
    (tmp_path / "b.wav").write_text("no sound")
    assert "b.wav" in mandelscope(*JOB, "--sound", "b.wav", "-o", "b.mp4", status=2).stderr


@pytest.mark.parametrize("ending", [".y4m", *(pytest.param(ending, marks=pytest.mark.needs("ffmpeg"))
                                              for ending in (".mp4", ".mkv", ".gif"))])
def test_sharded_resumed_and_single_runs_are_the_same(binary, mandelscope, tmp_path, ending):
    job = [*JOB, "--size=32x18"]
    mandelscope(*job, "-o", "single" + ending)

    # Windows allows neither ? nor : in a name.
    sharded = "-é 曼 'a' $(b) #1%d" + ("" if binary.suffix else "?:") + ending
    for shard in ["3/3", "1/3"]:
        mandelscope(*job, "--shard", shard, "-o", sharded)
    assert "lacks 1 of its" in mandelscope("video", "--join", "-o", sharded, status=1).stderr
    mandelscope(*job, "--shard", "2/3", "-o", sharded)
    mandelscope("video", "--join", "-o", sharded)

    mandelscope(*job, "--shard", "2/2", "-o", "resumed" + ending)
    mandelscope(*job, "-o", "resumed" + ending)

    assert len(list(tmp_path.iterdir())) == 3
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


@pytest.mark.posix
def test_an_interrupted_job_keeps_its_parts(binary, environment, mandelscope, tmp_path):
    job = [*JOB, "--seconds", "3600", "-o", "a.y4m"]
    (tmp_path / "a.y4m").write_text("old")
    first = tmp_path / "a.y4m.parts/part-000001.y4m"
    process = subprocess.Popen([binary, *job], cwd=tmp_path, env=environment)
    try:
        while not first.exists() and process.poll() is None:
            time.sleep(0.02)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    finally:
        process.kill()
    assert (tmp_path / "a.y4m").read_text() == "old"
    assert not list(first.parent.glob(".*"))

    made = first.stat().st_mtime_ns
    mandelscope(*job, "--shard", "1/1800")
    assert first.stat().st_mtime_ns == made

    assert "another video" in mandelscope(*JOB, "-o", "a.y4m", status=2).stderr
    (first.parent / "mine.txt").write_text("mine")
    mandelscope(*JOB, "--restart", "-o", "a.y4m")
    assert [path.name for path in first.parent.iterdir()] == ["mine.txt"]


def test_kept_keyframes_hold_their_channels_and_serve_looks_that_need_fewer(mandelscope, tmp_path):
    plain = [*JOB, "--location", "home", "--radius", "0.5", "--seconds", "0.1", "--keyframes", "kept", "-o", "-"]
    traced = [*plain, "--edges", "0.5"]
    frames = mandelscope(*traced, text=False).stdout
    made = {path: path.stat().st_mtime_ns for path in (tmp_path / "kept").iterdir()}
    assert any(path.suffix == ".distances_x" for path in made)
    assert mandelscope(*traced, text=False).stdout == frames
    assert mandelscope(*plain, text=False).stdout != frames
    assert all(path.stat().st_mtime_ns == made.get(path) for path in (tmp_path / "kept").glob("*.counts"))


def test_a_pipe_gets_the_bytes_of_a_file(mandelscope, tmp_path):
    mandelscope(*JOB, "-o", "a.y4m")
    assert mandelscope(*JOB, "-o", "-", text=False).stdout == (tmp_path / "a.y4m").read_bytes()


@pytest.mark.needs("ffmpeg", "ffprobe")
def test_an_mp4_plays_evenly_across_its_parts(mandelscope, tmp_path):
    mandelscope(*JOB, "-o", "a.mp4")
    mandelscope(*JOB, "-o", "a.y4m")
    probe = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_entries", "frame=pts", "-of", "json", "a.mp4"], cwd=tmp_path))
    times = [frame["pts"] for frame in probe["frames"]]
    assert len(times) == 90
    assert len(set(np.diff(times))) == 1
    subprocess.run(["ffmpeg", "-v", "error", "-i", "a.mp4", "-vf", "colormatrix=bt709:bt601", "b.y4m"], cwd=tmp_path, check=True)
    assert np.mean(abs(luma(tmp_path / "a.y4m") - luma(tmp_path / "b.y4m"))) < 5


@pytest.mark.needs("ffmpeg")
@pytest.mark.parametrize("colour", ["ff0000", "00ff00", "0000ff", "ffffff"])
def test_an_mp4_keeps_its_colours(mandelscope, tmp_path, colour):
    inside = ["--location", "home", "--re", "-0.1", "--radius", "0.01", "--interior", colour]
    mandelscope("video", *VIEW, *inside, "--seconds", "1", "--fps", "10", "-o", "a.mp4")
    frames = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", "a.mp4", "-f", "rawvideo", "-pix_fmt", "rgb24",
         "-sws_flags", "accurate_rnd+full_chroma_int", "-"], cwd=tmp_path)
    last = np.frombuffer(frames, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)[-1].astype(int)
    print(last[HEIGHT // 2, WIDTH // 2])
    assert abs(last - list(bytes.fromhex(colour))).max() <= 5  # A step of dither in chroma is 2 here.


def test_a_missing_ffmpeg_is_named_at_once(mandelscope, tmp_path):
    result = mandelscope(*JOB, "-o", "a.mp4", status=1, env={"PATH": str(tmp_path)})
    assert "install ffmpeg" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.posix
def test_a_failing_ffmpeg_is_quoted(mandelscope, tmp_path):
    fake = tmp_path / "ffmpeg"
    fake.write_text('#!/bin/sh\ncase "$*" in *-version) exit 0;; esac\necho No space left >&2\nexit 1\n')
    fake.chmod(0o755)
    result = mandelscope(*JOB, "-o", "a.mp4", status=1, env={"PATH": str(tmp_path)})
    assert "No space left" in result.stderr
    assert list(tmp_path.iterdir()) == [fake]
