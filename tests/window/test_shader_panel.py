"""The user's shader in the window: reloading, errors, uniforms, and the question before it runs."""

from measures import share_unlike
from PIL import Image

SHADER = """uniform float level = 1.0;
vec3 colour() {
  return level * vec3(%s);
}
"""


def test_a_shader_reloads_and_the_last_good_one_stays(open_window, fresh_render, tmp_path):
    path = tmp_path / "a.glsl"
    path.write_text(SHADER % "getT(), getNF(), 0.1 * length(getDE())")
    window = open_window("--shader", "a.glsl", size="640x600", supersample=2)
    first = window.picture()
    assert share_unlike(first, fresh_render(window.status(), "--shader=a.glsl", "--supersample=2")) == 0

    path.write_text(SHADER % "oops")
    window.done(lambda s: "a.glsl, line 3" in str(s["notices"]))
    assert share_unlike(window.picture()[:300], first[:300]) == 0

    (tmp_path / "new").write_text(SHADER % "0, 1, 0")
    (tmp_path / "new").replace(path)
    window.done(lambda s: not s["notices"])
    assert (window.picture() == [0, 255, 0]).all()

    window.click("tab Colour")
    x, y = window.find("uniform level")
    window.drag((x, y), (x - 50, y))
    window.done()
    assert 0 < window.picture()[:, :, 1].max() < 250
    window.click("Remove shader")
    window.done(lambda s: s["colouring"]["shader"] is None)


def test_render_uses_a_hidden_window_where_there_is_no_egl(mandelscope, tmp_path):
    (tmp_path / "a.glsl").write_text(SHADER % "0, 1, 0")
    mandelscope("render", "--device", "cpu", "--size", "8x8", "--shader", "a.glsl", "-o", "a.png",
                env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none"})
    assert Image.open(tmp_path / "a.png").getcolors() == [(64, (0, 255, 0))]


def test_a_files_shader_runs_once_the_user_agrees_and_is_remembered(open_window, mandelscope, tmp_path):
    (tmp_path / "a.glsl").write_text(SHADER % "0, 1, 0")
    mandelscope("convert", "--shader", "a.glsl", "-o", "a.toml")
    window = open_window("a.toml")
    assert (window.status()["dialog"], window.status()["colouring"]["shader"]) == ("shader", None)
    window.click("Do not run it")
    assert window.done(lambda s: not s["dialog"])["colouring"]["shader"] is None
    window.keys("ctrl+o")
    window.type("a.toml")
    window.wait(lambda s: s["dialog"] == "shader")
    window.click("Run it")
    window.done(lambda s: s["colouring"]["shader"] == "a.glsl")
    assert window.quit() == 0

    window = open_window()
    assert not window.status()["dialog"] and (window.picture() == [0, 255, 0]).all()
