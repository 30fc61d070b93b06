"""Fixtures for every end-to-end test: the program, private settings, and a virtual display."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

DEADLINE = 300


def pytest_addoption(parser):
    parser.addoption("--skip-status", type=int, default=0,
                     help="the exit status when some tests were skipped and none failed")


def pytest_sessionfinish(session, exitstatus):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        session.exitstatus = session.config.getoption("--skip-status")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        skip_without(*marker.args)
    if item.get_closest_marker("posix") and os.environ.get("MANDELSCOPE", "").endswith((".com", ".exe")):
        pytest.skip("this is a Windows build")


def skip_without(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


@pytest.fixture(scope="session")
def build_folder():
    return Path(os.environ.get("MANDELSCOPE_BUILD", Path(__file__).parent.parent / "build"))


@pytest.fixture(scope="session")
def binary(build_folder):
    path = Path(os.environ.get("MANDELSCOPE", build_folder / "mandelscope"))
    assert path.exists(), f"{path} is not built"
    return path.resolve()


@pytest.fixture
def environment(tmp_path_factory, build_folder):
    """No display and fresh settings. The cache is shared, since compiling kernels is slow."""
    home = tmp_path_factory.mktemp("home")
    variables = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return variables | {
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "data"),
        "XDG_STATE_HOME": str(home / "state"),
        "MANDELSCOPE_NO_SYSTEM_DIALOG": "1",
        "XDG_CACHE_HOME": str(build_folder.resolve() / "test-cache"),
    }


@pytest.fixture
def mandelscope(binary, environment, tmp_path):
    """Runs the program in tmp_path and checks its exit status, unless `status` is None.

    `env` adds to the environment. Other keywords go to subprocess.run.
    """

    def run(*arguments, status=0, env=None, **keywords):
        options = {"cwd": tmp_path, "text": True, "timeout": DEADLINE} | keywords
        if options["text"]:
            options["encoding"] = "utf-8"
        result = subprocess.run(
            [binary, *map(str, arguments)],
            env=environment | (env or {}),
            capture_output=True,
            check=False,
            **options,
        )
        assert status in (None, result.returncode), f"status {result.returncode}: {result.stderr}"
        return result

    return run


@pytest.fixture(scope="session")
def display():
    """The name, such as ":1", of an X server of this test run's own."""
    skip_without("Xvfb", "xdotool")
    reader, writer = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1920x1200x24", "-nolisten", "tcp",
         "-noreset"],
        pass_fds=[writer],
        stderr=subprocess.DEVNULL,
    )
    os.close(writer)
    with os.fdopen(reader) as pipe:
        number = pipe.readline().strip()
    assert number, "Xvfb did not start"
    yield f":{number}"
    server.terminate()
    server.wait()
