"""Arithmetic on statuses and pictures."""

import cmath
import math
from fractions import Fraction

import numpy as np

# Just inside the root of the period-4 bulb, where every orbit takes some billion steps to settle.
ENDLESS = "--re", "-1.250000001", "--im", "0", "--radius", "2e-10"


def radius(status):
    return Fraction(status["view"]["radius"])


def middle(status, right=0, down=0):
    """The pixel of the window that lies so far from the middle of the picture."""
    x, y, width, height = status["rect"]
    return x + width // 2 + right, y + height // 2 + down


def point(status, pixel):
    """The point of the plane under a pixel of the window, for shallow views."""
    view, (x, y, width, height) = status["view"], status["rect"]
    offset = complex(pixel[0] - x - width / 2, y + height / 2 - pixel[1]) * 2 * radius(status) / height
    turn = cmath.rect(1, math.radians(view["rotation"]))
    factor, degrees = view["stretch"]
    axis = cmath.rect(1, math.radians(degrees))
    along = offset * turn / axis
    stretched = complex(along.real * factor, along.imag / factor) * axis
    return complex(float(view["re"]), float(view["im"])) + stretched


def share_unlike(a, b):
    """The share of pixels that the eye could tell apart."""
    assert a.shape == b.shape
    return float(np.mean(np.abs(a - b).max(axis=2) > 8))


def colours(picture):
    return len(np.unique(picture @ [1, 256, 65536]))
