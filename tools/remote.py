"""Drives the window from outside: xdotool for the hands, and the status file for the eyes."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

Status = dict[str, Any]
Point = tuple[int, int]

LEFT, MIDDLE, RIGHT, WHEEL_UP, WHEEL_DOWN, WHEEL_LEFT = range(1, 7)


class Window:
    """A running window. `folder` is its working directory, and takes its status and messages."""

    def __init__(self, program: Path | str, arguments: Iterable[object], folder: Path,
                 environment: Mapping[str, str]) -> None:
        self.folder = folder
        self.environment = environment
        self.status_file = folder / "status.json"
        self.status_file.unlink(missing_ok=True)
        with (folder / "messages.txt").open("w") as messages:
            self.process = subprocess.Popen(
                [program, "--status-file", self.status_file, *map(str, arguments)],
                cwd=folder, env=environment, stderr=messages)
        try:
            self.wait(lambda status: status["frames"] > 0)
            self.find_window()
        except BaseException:
            self.kill()
            raise

    def workers(self) -> list[int]:
        """The process that owns the window is a child of the supervisor that was started."""
        pid = self.process.pid
        if "MANDELSCOPE_NO_SUPERVISOR" in self.environment:
            return [pid]
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def find_window(self) -> None:
        """Call it again after a driver's fault, since the window is then a new one."""
        [self.worker] = self.workers()
        self.id = ""
        self.wait(lambda _: self.search_once())

    def search_once(self) -> bool:
        # The search fails when one of the probe's hidden windows closes in the middle of it.
        with contextlib.suppress(subprocess.CalledProcessError):
            self.id = self.xdotool("search", "--onlyvisible", "--pid", self.worker).split()[0]
        return bool(self.id)

    def xdotool(self, *arguments: object) -> str:
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, text=True,
                              check=True, stdout=subprocess.PIPE, timeout=600).stdout

    def messages(self) -> str:
        return (self.folder / "messages.txt").read_text()

    def status(self) -> Status:
        return json.loads(self.status_file.read_text())

    def wait(self, holds: Callable[[Status], object], seconds: float = 120) -> Status:
        """Returns the first status for which `holds` is true."""
        deadline = time.monotonic() + seconds
        status: Status = {}
        while time.monotonic() < deadline and self.process.poll() is None:
            status = self.status() if self.status_file.exists() else {}
            if status and holds(status):
                return status
            time.sleep(0.02)
        raise TimeoutError(f"exit status {self.process.poll()}\n{self.messages()}"
                           f"the last status is in {self.status_file}")

    def done(self, holds: Callable[[Status], object] = bool) -> Status:
        """Also waits for the finished picture, and for the panel to stand still."""
        return self.wait(lambda status: status["done"] and status["idle"] and holds(status))

    def point_at(self, point: Point) -> None:
        self.xdotool("mousemove", "--window", self.id, *point)
        self.wait(lambda status: status["pointer"] == list(point))

    def keys(self, *chords: str) -> None:
        """Presses shortcuts, and returns once the window has acted on them."""
        before = self.status()["keys"]
        # GLFW takes two presses of a key in one millisecond for one.
        self.xdotool("key", "--delay", 25, *chords)
        self.wait(lambda status: status["keys"] >= before + len(chords))

    def point_at_middle(self) -> None:
        x, y, width, height = self.status()["rect"]
        self.point_at((x + width // 2, y + height // 2))

    def command(self, name: str) -> None:
        """Runs the command palette's best match."""
        self.keys("ctrl+k")
        self.xdotool("type", "--delay", 3, "--", name)
        self.wait(lambda status: status.get("command_palette", {}).get("query") == name)
        self.keys("Return")

    def wheel(self, notches: int, delay_ms: float = 5) -> None:
        self.xdotool("click", "--repeat", abs(notches), "--delay", round(delay_ms),
                     WHEEL_UP if notches > 0 else WHEEL_DOWN)

    def drag(self, start: Point, end: Point, holding: str | None = None) -> None:
        self.point_at(start)
        self.xdotool(*(["keydown", holding] if holding else []), "mousedown", LEFT)
        self.point_at(((start[0] + end[0]) // 2, (start[1] + end[1]) // 2))
        self.point_at(end)
        self.xdotool("mouseup", LEFT, *(["keyup", holding] if holding else []))

    def find(self, widget: str, across: float = 0.5) -> Point:
        """A point of a widget, once that has come to rest."""
        place = None
        while True:
            latest = self.wait(lambda status: widget in status["widgets"])["widgets"][widget]
            if latest == place:
                return int(latest[0] + across * latest[2]), latest[1] + latest[3] // 2
            place = latest
            time.sleep(0.06)

    def click(self, *widgets: str, across: float = 0.5) -> None:
        for widget in widgets:
            self.point_at(self.find(widget, across))
            before = self.status()["clicks"]
            self.xdotool("click", "--delay", 0, LEFT)
            self.wait(lambda status, before=before: status["clicks"] > before)

    def type(self, text: str) -> None:
        """Replaces the text of the active field, and presses Enter."""
        self.wait(lambda status: status["typing"])
        self.xdotool("key", "ctrl+a", "BackSpace")
        self.xdotool("type", "--delay", 8, "--", text)
        self.xdotool("key", "Return")

    def enter(self, field: str, text: str) -> None:
        self.click(field)
        self.type(text)
        self.wait(lambda status: not status["typing"])

    def quit(self) -> int:
        self.xdotool("key", "ctrl+q")
        return self.process.wait(60)

    def kill(self) -> None:
        for worker in self.workers() if self.process.poll() is None else []:
            os.kill(worker, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
