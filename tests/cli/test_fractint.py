"""Fractint's views get Fractint's colours."""

import cmath
import math

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT, MAXITER = 24, 18, 40
VIEW = f"center-mag=-0.53/0.07/0.8 maxiter={MAXITER}"
FORMULA = "frm:F { z = pixel: z = z*z + pixel, |z| < 9 }\n"
INTERIOR = 200


def draw(mandelscope, tmp_path, entries, *options):
    """Each pixel's place among the 256 colours, for each entry."""
    (tmp_path / "ramp.map").write_text("".join(f"{i} 0 0\n" for i in range(256)))
    text = "".join(f"e{i} {{ reset=2004 colors=@ramp.map {words} }}\n" for i, words in enumerate(entries))
    (tmp_path / "a.par").write_text(text + FORMULA)
    mandelscope("render", "a.par", "--entry=all", f"--size={WIDTH}x{HEIGHT}", "--precision=f64", "-o", "{name}.png",
                *(options or ["--device=cpu"]))
    return [np.asarray(Image.open(tmp_path / f"e{i}.png").convert("RGB"), int)[:, :, 0] for i in range(len(entries))]


def orbit_of(c):
    """The values that pass the test, from z_0 on, and the one that fails it if any does."""
    orbit = [c]
    while len(orbit) < MAXITER:
        z = orbit[-1] ** 2 + c
        if abs(z) >= 3:
            return orbit, z
        orbit.append(z)
    return orbit, None


def colours_by(rule, of_inside, place=lambda c: c):
    def colour(x, y):
        orbit, last = orbit_of(place(complex(-0.53, 0.07) + complex(x + 0.5 - WIDTH / 2, HEIGHT / 2 - y - 0.5) * 2.5 / HEIGHT))
        if (last is None) != of_inside:
            return len(orbit) if of_inside else INTERIOR
        number = int(rule(orbit) if of_inside else rule(len(orbit), last, orbit))
        return number if number < 256 else (number - 1) % 255 + 1

    return np.array([[colour(x, y) for x in range(WIDTH)] for y in range(HEIGHT)])


def within_limit(number):
    return number if 1 <= int(number) <= MAXITER else 1


def last_near_zero(orbit):
    return ([0] + [abs(z) ** 2 for z in orbit[1:] if abs(z) ** 2 < 0.3])[-1] * 256 / 0.3


OUTSIDE = {
    "": lambda n, z, orbit: n,
    "outside=17": lambda n, z, orbit: 17,
    "outside=real": lambda n, z, orbit: within_limit(n + int(z.real) + 7),
    "outside=imag": lambda n, z, orbit: within_limit(n + int(z.imag) + 7),
    "outside=mult": lambda n, z, orbit: within_limit(n * z.real / z.imag),
    "outside=summ": lambda n, z, orbit: within_limit(n + int(z.real + z.imag)),
    "outside=atan": lambda n, z, orbit: within_limit(abs(cmath.phase(z)) * 256 / math.pi),
    "outside=atan reset=1960": lambda n, z, orbit: (k := int(abs(cmath.phase(z)) * 180 / math.pi)) * (k <= MAXITER),
    "outside=tdis": lambda n, z, orbit: within_limit(sum(abs(a - b) for a, b in zip(orbit, orbit[1:]))),
    "outside=fmod proximity=0.3": lambda n, z, orbit: last_near_zero(orbit),
    "decomp=2": lambda n, z, orbit: 1 + (z.imag < 0),
    "decomp=20": lambda n, z, orbit: 1 + cmath.phase(z) / math.tau % 1 * 16,
    "decomp=256": lambda n, z, orbit: cmath.phase(z) / math.tau % 1 * 256,
    "biomorph=9 bailout=4": lambda n, z, orbit: 9 if min(abs(z.real), abs(z.imag)) < 2 else n,
    "potential=250/300/0": lambda n, z, orbit: max(249 - 300 * math.sqrt(math.log(abs(z) ** 2) / 2 ** (n + 2)), 1),
    "logmap=3": lambda n, z, orbit: max(n - 3, 1),
    "logmap=old": lambda n, z, orbit: 1 + 255 * math.log(n) / math.log(MAXITER),
    "ranges=1/3/-2/11/99": lambda n, z, orbit: 0 if n < 2 else 1 if n < 4 else 2 + n // 2 % 2 if n < 12 else 4,
}
INSIDE = {
    "inside=maxiter": lambda orbit: MAXITER,
    "inside=bof60": lambda orbit: 75 * min(map(abs, orbit[1:])),
    "inside=bof60 reset=1821": lambda orbit: 75 * abs(orbit[1]),
    "inside=bof61": lambda orbit: 1 + min(range(1, MAXITER), key=lambda i: abs(orbit[i])),
    "inside=zmag": lambda orbit: 1 + abs(orbit[-1]) ** 2 * (MAXITER // 2),
    "inside=atan": lambda orbit: abs(cmath.phase(orbit[-1])) * 256 / math.pi,
    "inside=fmod proximity=0.3": last_near_zero,
}


def check_rules(mandelscope, tmp_path, chosen, *options):
    entries = [f"type=formula formulaname=F {VIEW} inside={INTERIOR} {words}" for words in chosen]
    for words, picture in zip(chosen, draw(mandelscope, tmp_path, entries, *options)):
        due = colours_by((OUTSIDE | INSIDE)[words], words in INSIDE)
        assert (picture != due).sum() <= 2, words


def test_each_rule_gives_its_colours(mandelscope, tmp_path):
    check_rules(mandelscope, tmp_path, list(OUTSIDE | INSIDE))


def test_invert_turns_the_plane_inside_out(mandelscope, tmp_path):
    [picture] = draw(mandelscope, tmp_path, [f"type=formula formulaname=F {VIEW} inside={INTERIOR} invert=0.5/-1/0.25"])
    pole = complex(-1, 0.25)
    assert (picture == colours_by(OUTSIDE[""], False, lambda c: pole + 0.5 / (c - pole).conjugate())).all()


@pytest.mark.parametrize("corners", ["-2/1/-1.2/1.2", "1/-2/1.2/-1.2"])
def test_symmetry_repeats_the_top_of_the_screen(mandelscope, tmp_path, corners):
    entry = f"type=barnsleyj3 corners={corners} params=0.3/0.9 symmetry="
    plain, mirrored = draw(mandelscope, tmp_path, [entry + "none", entry + "xaxis"])
    assert (plain != plain[::-1]).any()
    assert (mirrored == mirrored[::-1]).all() and (mirrored[:HEIGHT // 2] == plain[:HEIGHT // 2]).all()
