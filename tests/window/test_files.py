import json
import subprocess

import numpy as np
import pytest
from measures import ENDLESS, radius, share_unlike
from PIL import Image


def restart(open_window):
    return open_window(size=None, device=None, supersample=None)


def test_a_saved_picture_opens_again_and_is_replaced_only_on_request(open_window, fresh_render, tmp_path):
    window = open_window("--re", "-1.25", "--radius", "0.3")
    saved = window.status()
    file = tmp_path / "my view.png"
    file.write_text("precious")
    window.click("toolbar/Save picture")
    window.type("my view")
    window.find("Replace")
    assert file.read_text() == "precious"
    window.click("Replace")
    window.wait(lambda s: s["notices"] and not s["exports"])
    assert share_unlike(np.asarray(Image.open(file).convert("RGB"), int), fresh_render(saved)) == 0

    (tmp_path / "broken.kfr").write_text("Re: 0\nIm: x\nZoom: 1\n")
    (tmp_path / "greys.map").write_text("0 0 0\n255 255 255\n")
    window.keys("Home", "ctrl+o")
    window.type("broken.kfr")
    status = window.wait(lambda s: any(name.startswith("refused") for name in s["widgets"]))
    assert radius(status) > 1
    window.xdotool("key", "ctrl+a", "m")
    window.click("file my view.png", "Open file")
    window.done(lambda s: s["view"] == saved["view"])
    window.keys("ctrl+o")
    window.type("greys.map")
    window.done(lambda s: s["colouring"]["palette"] == "greys")
    window.keys("ctrl+z", "ctrl+z")
    assert window.status()["view"] == status["view"]
    window.keys("ctrl+l")
    window.type("home.kfr")
    window.wait(lambda s: not s["dialog"])
    assert "Zoom" in (tmp_path / "home.kfr").read_text()


def test_a_file_of_many_views_is_listed_and_becomes_recent(open_window, tmp_path):
    (tmp_path / "old.par").write_text("A { type=plasma }\nB { center-mag=-1/0/4 }\nC { center-mag=0.25/0/8 }\n")
    window = open_window("old.par", size="900x600")
    assert window.status()["view"]["re"] == "-1"
    window.click("entry 1", "entry 3")
    window.done(lambda s: radius(s) == 0.125)
    window.keys("Escape", "Home")
    window.click("tab Files", "recent old.par")
    window.done(lambda s: s["dialog"] == "entries" and s["view"]["re"] == "-1")


@pytest.mark.needs("fc-list")
def test_a_name_in_another_script_can_be_read(open_window, tmp_path):
    if not subprocess.check_output(["fc-list", ":charset=5206 5f62 56fe"]):
        pytest.skip("no font has Chinese characters")
    (tmp_path / "分形图").mkdir()
    window = open_window()
    window.keys("ctrl+o")
    window.find("file 分形图")
    assert window.done()["missing_glyphs"] == 0


def test_the_system_s_dialog_is_asked_for_files(open_window, environment, tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "zenity").write_text('#!/bin/sh\necho warning >&2\nprintf "%s\\n" "$@" >asked\ncat answer\n')
    (programs / "zenity").chmod(0o755)
    for name in "MANDELSCOPE_NO_SYSTEM_DIALOG", "KDE_FULL_SESSION":
        environment.pop(name, None)
    environment["PATH"] = f"{programs}:{environment['PATH']}"
    window = open_window("--zoom", 500)
    window.keys("ctrl+s")
    window.done(lambda s: not s["dialog"] and (tmp_path / "asked").exists())
    assert {"--save", f"--filename={tmp_path}/mandelbrot-500.png"} <= set((tmp_path / "asked").read_text().splitlines())

    (tmp_path / "answer").write_text(f"{tmp_path}/a $(place)\n")
    window.keys("ctrl+l")
    window.done(lambda s: not s["dialog"] and (tmp_path / "a $(place).toml").exists())
    window.keys("ctrl+l")
    window.find("Replace")


def test_posters_and_videos_are_estimated_made_and_cancelled(open_window, tmp_path):
    window = open_window("--location", "needle", size="800x600")

    def make(dialog, name, **fields):
        window.click("toolbar/" + dialog)
        for field, value in fields.items():
            window.enter(field, str(value))
        window.wait(lambda s: any(n.startswith("estimate: It will take") for n in s["widgets"]))
        window.click(f"Save the {dialog.lower()}")
        window.type(name)
        window.wait(lambda s: not s["dialog"])

    make("Poster", "poster.png", Width=900, Height=500)
    window.wait(lambda s: not s["exports"])
    assert Image.open(tmp_path / "poster.png").size == (900, 500)
    make("Video", "zoom.y4m", Width=64, Height=48, Seconds=1)
    window.wait(lambda s: not s["exports"])
    assert (tmp_path / "zoom.y4m").read_bytes().count(b"FRAME\n") == 60

    make("Poster", "huge.png", Width=90000, Height=90000)
    window.keys("minus", "ctrl+q")
    window.click("Keep working", "Cancel work")
    window.done(lambda s: not s["exports"] and radius(s) > 3e-3)
    assert not (tmp_path / "huge.png").exists() and not list(tmp_path.glob(".mandelscope*"))


def test_view_device_and_layout_survive_a_kill(open_window, settings):
    window = open_window(size="700x500")
    window.done(lambda s: not s["probing"])
    window.keys("plus", "3", "d")
    left = window.done(lambda s: s["device"] == "cl:0.0")
    window.click("tab Devices")
    window.wait(lambda s: '"Devices"' in settings.read_text())
    window.kill()
    assert json.loads(settings.read_text())["format"] == 3
    back = restart(open_window).status()
    assert all(back[name] == left[name] for name in ("view", "colouring", "device", "size"))
    assert "Doctor" in back["widgets"]


def test_a_view_that_never_finished_is_not_restored(open_window, settings):
    window = open_window(*ENDLESS, "--iterations", 100)
    drawn = window.status()
    window.enter("Iterations", str(10**12))
    window.wait(lambda s: "retreat" in settings.read_text())
    window.kill()
    window = restart(open_window)
    assert window.status()["view"] == drawn["view"]
    window.click("Try it again")
    window.wait(lambda s: s["view"]["iterations"] == 10**12)
    assert window.quit() == 0


@pytest.mark.parametrize("contents", ['{"format": 1, "loca', '{"format": 99}'])
def test_settings_that_cannot_be_read_stay_and_are_reported(open_window, settings, contents):
    settings.parent.mkdir(parents=True)
    settings.write_text(contents)
    window = open_window()
    assert "left as it is" in window.status()["notices"][0]
    assert window.quit() == 0
    assert settings.read_text() == contents


def test_the_history_and_the_film_plan_outlast_the_window(open_window):
    window = open_window("--radius", "0.5", size="900x600")
    start = window.status()["view"]
    window.click("tab Files", "Timeline", "Add stop", "Add stop")
    window.keys("Home")
    window.done(lambda s: s["view"] != start)
    assert window.quit() == 0
    window = open_window(size="900x600")
    window.keys("ctrl+z")
    window.done(lambda s: s["view"] == start)
    window.click("Timeline")
    window.wait(lambda s: "stop 3" in s["widgets"])


def drop(window, path):
    """Plays a file manager's part in the XDND protocol."""
    display, event = (pytest.importorskip(name) for name in ("Xlib.display", "Xlib.protocol.event"))
    server = display.Display(window.environment["DISPLAY"])
    atom = server.intern_atom
    source = server.screen().root.create_window(0, 0, 1, 1, 0, 0)
    source.set_selection_owner(atom("XdndSelection"), 0)
    target = server.create_resource_object("window", int(window.id))
    for name, data in (("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]), ("XdndDrop", [0] * 4)):
        target.send_event(event.ClientMessage(window=target, client_type=atom(name),
                                              data=(32, [source.id, *data])))
    asked = server.next_event()
    target.change_property(asked.property, asked.target, 8, f"{path.as_uri()}\r\n".encode())
    target.send_event(event.SelectionNotify(time=0, requestor=target, selection=asked.selection,
                                            target=asked.target, property=asked.property))
    server.next_event()
    server.close()


def test_a_dropped_file_opens(open_window, tmp_path):
    file = tmp_path / "café noir.kfr"
    file.write_text("Re: -1.25\nIm: 0\nZoom: 8\nIterations: 500\n")
    window = open_window()
    drop(window, file)
    window.done(lambda s: radius(s) == 0.25)
