"""Runs the program on a simulated machine, and checks the pictures that it makes."""

import json

import numpy as np

from pictures import HEIGHT, WIDTH, assert_alike, known_counts, pixels_of, view_options


class Machine:
    """The program on one simulated machine. Any broken rule fails the call that broke it."""

    def __init__(self, simulation, run, display, folder, native_picture):
        self.simulation = simulation
        self.environment = simulation.environment | {"DISPLAY": display}
        self.folder = folder
        self.native_picture = native_picture
        self._run = run

    def run(self, *arguments, env=None, **keywords):
        result = self._run(*arguments, env=self.environment | (env or {}), **keywords)
        assert self.simulation.offences() == []
        return result

    def survey(self, *options, command="devices", **keywords):
        return json.loads(self.run(command, "--json", *options, **keywords).stdout)

    def device(self, name):
        [found] = [d for d in self.survey()["devices"] if name in d["name"] and d["id"] != "cpu"]
        return found

    def doctor(self):
        """Its text, with line breaks taken out."""
        return " ".join(self.run("doctor").stdout.split())

    def render(self, *options, **view):
        """Checks the counts, and returns what was printed."""
        result = self.run("render", "-o", "counts.npy", *view_options(**view), *options)
        assert (np.load(self.folder / "counts.npy") == known_counts(**view)).mean() > 0.98
        return result.stderr

    def window(self, *options, **keywords):
        """Checks the picture on the screen, and returns the status."""
        self.run(*view_options(), "--hide-panel", "--screenshot=screen.png", "--exit-when-done",
                 "--status-file=status.json", *options, **keywords)
        self.screen = pixels_of(self.folder / "screen.png")
        assert_alike(self.screen, self.native_picture)
        return json.loads((self.folder / "status.json").read_text())

    def panes(self, devices):
        """The status, and each pane's pixels below its label with the native engine's."""
        self.run(*view_options(size=(4 * WIDTH, 4 * HEIGHT)), f"--side-by-side={devices}",
                 "--hide-panel", "--screenshot=screen.png", "--exit-when-done",
                 "--status-file=status.json")
        status = json.loads((self.folder / "status.json").read_text())
        self.run("render", "--device=cpu", "-o", "pane.png", *view_options(size=status["size"]))
        screen, expected = (pixels_of(self.folder / name) for name in ("screen.png", "pane.png"))
        return status, [(screen[y + h // 3:y + h, x:x + w], expected[h // 3:])
                        for x, y, w, h in (pane["rect"] for pane in status["panes"])]
