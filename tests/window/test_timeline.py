"""The timeline under the picture."""

import tomllib
from pathlib import Path

from measures import share_unlike

JULIA_LOOP = Path(__file__).parents[2] / "docs/films/julia-loop.film.toml"


def save(window, path):
    window.click("Film", "Save film")
    window.type(path.name)
    window.done(lambda s: path.exists() and not s["dialog"])
    return tomllib.loads(path.read_text())


def drag_right(window, widget, pixels):
    x, y = window.find(widget)
    window.drag((x, y), (x + pixels, y))
    window.done()


def test_the_manuals_julia_loop_is_built(open_window, mandelscope, tmp_path):
    window = open_window("--julia=-0.78,0.13", "--re=0", "--im=0", "--radius=1.25", "--iterations=1000",
                         "--palette=lagoon", "--edges=0.4", "--edge-width=0.5", size="800x500")
    window.keys("v")
    window.click("Edit stop", "Replace", "Add stop", "Edit stop", "Julia path/cardioid")
    window.keys("Escape")
    window.click("Video", "FPS", "FPS/50")
    window.enter("Seconds", "30")
    window.keys("Escape")
    save(window, tmp_path / "a.film.toml")
    built, manual = (mandelscope("video", "--film", film, "--device=cpu", "--size=16x10", "--range=7:7.2", "-o", "-",
                                 text=False).stdout for film in ("a.film.toml", JULIA_LOOP))
    assert built == manual


def test_stops_are_added_dragged_scrubbed_played_and_undone(open_window, tmp_path):
    window = open_window("--radius=0.5", size="800x500")
    window.keys("shift+v")
    assert window.done(lambda s: s["timeline"]["stops"] == 2)["size"][1] < 450
    window.keys("plus", "3")
    last = window.done(lambda s: s["settled"] and float(s["view"]["radius"]) < 0.5)
    window.click("Add stop")
    drag_right(window, "stop 2", 60)
    drag_right(window, "hold 3", 40)
    stops = save(window, tmp_path / "a.film.toml")["stop"]
    assert stops[1]["seconds"] > 5.5 and stops[1]["seconds"] + stops[2]["seconds"] == 9 and stops[2]["hold"] > 0.3
    assert stops[1]["colouring"]["palette"] != stops[2]["colouring"]["palette"]
    window.click("Undo edit", "Undo edit")
    assert all("seconds" not in stop and stop["hold"] == 0 for stop in save(window, tmp_path / "b.film.toml")["stop"])

    before = window.picture()
    window.click("ruler", across=0.1)
    window.done(lambda s: float(s["view"]["radius"]) > 1)
    assert share_unlike(window.picture(), before) > 0.5
    window.click("ruler", across=0.9)
    window.click("Play")
    ended = window.done(lambda s: s["timeline"]["time"] == 9 and not s["timeline"]["playing"])
    assert (ended["view"], ended["colouring"]) == (last["view"], last["colouring"])

    window.click("Film", "Open film")
    window.type(str(JULIA_LOOP))
    window.done(lambda s: s["timeline"]["stops"] == 2 and s["view"]["julia"])
    window.click("Undo edit")
    window.done(lambda s: s["timeline"]["stops"] == 3)


def test_a_film_is_saved_with_a_shader_that_was_not_run(open_window, tmp_path):
    source = "vec3 colour() { return vec3(0, 1, 0); }"
    (tmp_path / "a.film.toml").write_text(f"""format = "mandelscope-film"
        version = 2
        colouring.shader.source = "{source}"
        stop = [{{place = "home"}}, {{place = "seahorse-1e4"}}]""")
    window = open_window(size="800x500")
    window.command("Open film")
    window.type("a.film.toml")
    window.wait(lambda s: s["dialog"] == "shader")
    window.click("Do not run it")
    window.done(lambda s: not s["dialog"])
    assert save(window, tmp_path / "b.film.toml")["colouring"]["shader"]["source"].strip() == source
    assert window.status()["colouring"]["shader"] is None


def test_the_next_window_has_every_shader_of_the_film_and_runs_only_the_accepted(open_window, tmp_path):
    declined, accepted = (f"vec3 colour() {{\n  return vec3({rgb}); // é\n}}" for rgb in ("1, 0, 0", "0, 1, 0"))
    (tmp_path / "a.film.toml").write_text(f"""format = "mandelscope-film"
        version = 2
        [[stop]]
        place = "home"
        colouring.shader.source = '''{declined}'''
        [[stop]]
        place = "seahorse-1e4"
        colouring.shader.source = '''{accepted}'''""")
    window = open_window(size="800x500")
    window.command("Open film")
    window.type("a.film.toml")
    window.click("Run it")
    window.done(lambda s: s["colouring"]["shader"])
    window.click("stop 1", "Do not run it")
    window.done(lambda s: not s["dialog"] and not s["colouring"]["shader"])
    assert window.quit() == 0

    window = open_window(size="800x500")
    window.keys("v")
    stops = save(window, tmp_path / "b.film.toml")["stop"]
    assert [stop["colouring"]["shader"]["source"] for stop in stops] == [declined, accepted]
    window.click("stop 2")
    assert not window.done(lambda s: s["colouring"]["shader"])["dialog"]
    window.click("stop 1")
    assert not window.wait(lambda s: s["dialog"] == "shader")["colouring"]["shader"]
