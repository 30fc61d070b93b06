"""The view that these tests draw, and what it must look like."""

import numpy as np
from PIL import Image, ImageGrab

WIDTH, HEIGHT, LIMIT = 160, 120, 200


def view_options(re=-0.6, im=0.3, radius=1.0, limit=LIMIT, size=(WIDTH, HEIGHT)):
    """Off the axis, so that a picture upside down is a wrong one."""
    return [f"--re={re}", f"--im={im}", f"--radius={radius}", f"--iterations={limit}",
            f"--size={size[0]}x{size[1]}", "--supersample=1"]


def known_counts(re=-0.6, im=0.3, radius=1.0, limit=LIMIT):
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    c = complex(re, im) + 2 * radius / HEIGHT * (x - WIDTH / 2 + 1j * (HEIGHT / 2 - y))
    z, counts = np.zeros_like(c), np.full(c.shape, -1)
    for n in range(1, limit + 1):
        z = np.where(counts < 0, z * z + c, 0)
        counts[abs(z) > 256] = n
    return counts


def pixels_of(path):
    return np.asarray(Image.open(path).convert("RGB"), dtype=int)


def pixels_on_screen(window):
    lines = window.xdotool("getwindowgeometry", "--shell", window.id).split()
    _, x, y, width, height, _ = (int(line.split("=")[1]) for line in lines)
    box = (x, y, x + width, y + height)
    return np.asarray(ImageGrab.grab(box, xdisplay=window.environment["DISPLAY"]), dtype=int)


def assert_alike(pixels, expected):
    """Floats and doubles may part on a few pixels at the edge of the set."""
    assert len(np.unique(expected.reshape(-1, 3), axis=0)) > 50
    assert (abs(pixels - expected).max(axis=2) <= 12).mean() > 0.98
