"""What `cmake --install` leaves works by itself."""

import subprocess


def test_the_installed_program_renders(build_folder, environment, tmp_path):
    subprocess.run(["cmake", "--install", build_folder, "--prefix", tmp_path], check=True)
    for name in ["applications/mandelscope.desktop", "icons/hicolor/256x256/apps/mandelscope.png",
                 "man/man1/mandelscope.1", "doc/mandelscope/LICENSE"]:
        assert (tmp_path / "share" / name).is_file()
    subprocess.run(
        ["bin/mandelscope", "render", "--location", "flake", "--device", "cpu", "--size", "32x18", "-o", "a.png"],
        cwd=tmp_path, env=environment, check=True,
    )
    assert (tmp_path / "a.png").is_file()
