"""A desktop with a window manager, and the real window on it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

sys.path.insert(0, str(Path(__file__).parents[2] / "tools"))
import remote  # noqa: E402

WHOLE_SET = 'format = "mandelscope-location"\nversion = 3\n[view]\nre = "-0.75"\nim = "0"\nradius = "1.25"\n'


class CapturableWindow(remote.Window):
    def pixels(self):
        """The window's pixels, as the X server shows them."""
        # xdotool reports the right corner only because the window manager draws no frame.
        shell = self.xdotool("getwindowgeometry", "--shell", self.id)
        box = {name: int(value) for name, value in (line.split("=") for line in shell.split())}
        corners = box["X"], box["Y"], box["X"] + box["WIDTH"], box["Y"] + box["HEIGHT"]
        return np.asarray(ImageGrab.grab(corners, xdisplay=self.environment["DISPLAY"]), int)

    def picture(self):
        """The part of them that lies inside the frame."""
        x, y, width, height = self.status()["rect"]
        return self.pixels()[y:y + height, x:x + width]


@pytest.fixture(scope="session")
def desktop(display, tmp_path_factory):
    if not shutil.which("openbox"):
        pytest.skip("openbox is not installed")
    folder = tmp_path_factory.mktemp("openbox")
    (folder / "rc.xml").write_text(
        '<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard/><mouse/>'
        "<theme><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>"
        '<applications><application class="*"><decor>no</decor></application></applications>'
        "</openbox_config>")
    manager = subprocess.Popen(
        ["openbox", "--config-file", folder / "rc.xml", "--startup", "echo ready"],
        env=os.environ | {"DISPLAY": display, "HOME": str(folder)},
        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    assert "ready\n" in manager.stdout
    yield display
    manager.terminate()
    manager.wait()


@pytest.fixture
def environment(environment, desktop):
    return environment | {"DISPLAY": desktop}


@pytest.fixture
def settings(environment):
    return Path(environment["XDG_CONFIG_HOME"]) / "mandelscope" / "settings.json"


@pytest.fixture
def open_window(binary, environment, settings, tmp_path):
    """Opens a small window on the native engine, unless the arguments say otherwise."""
    windows = []

    def start(*arguments, size="640x480", device="cpu", supersample=1, wait=True, hints=False):
        if not hints and not settings.exists():
            settings.parent.mkdir(parents=True, exist_ok=True)
            settings.write_text(json.dumps({"format": 3, "location": WHOLE_SET, "preferences": {"hints": []}}))
        defaults = {"--size": size, "--device": device, "--supersample": supersample}
        given = [word for pair in defaults.items() if pair[1] for word in pair]
        windows.append(CapturableWindow(binary, [*given, *arguments], tmp_path, environment))
        if wait:
            windows[-1].done()
        return windows[-1]

    yield start
    for window in windows:
        window.kill()


@pytest.fixture
def fresh_render(mandelscope, tmp_path):
    """The pixels that `render` makes of a status's view."""

    def render(status, *arguments):
        view = status["view"]
        options = [f"--{name}={view[name]}" for name in ("re", "im", "radius", "rotation")]
        options += [f"--iterations={view['iterations'] or 'auto'}", "--size={}x{}".format(*status["size"])]
        options += [f"--formula={view['formula']}", "--stretch={},{}".format(*view["stretch"])]
        options += [f"--parameter={name}={value}" for name, value in view["parameters"].items()]
        options += [f"--start={view['start']}"] if view["start"] else []
        options += ["--julia={},{}".format(*view["julia"])] if view["julia"] else []
        mandelscope("render", "--device", status["device"], "--precision", status["precision"],
                    *options, *arguments, "-o", "fresh.png")
        return np.asarray(Image.open(tmp_path / "fresh.png").convert("RGB"), int)

    return render
