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


# The sum of all pixels' colours as xfractint 20.4 draws them.
SUMS = {
    "mandel": 1021, "julia": 1708, "mandel4": 693, "manzpower": 1021, "julzpower": 1939,
    "manzzpwr": 973, "julzzpwr": 1322, "mandellambda": 1902, "lambda": 1916, "mandelfn": 1973, "lambdafn": 5879,
    "manfn+zsqrd": 828, "julfn+zsqrd": 1619, "manfn+exp": 525, "julfn+exp": 957, "mandel(fn||fn)": 2053,
    "julia(fn||fn)": 523, "manlam(fn||fn)": 1360, "lambda(fn||fn)": 2794, "sqr(fn)": 700, "sqr(1/fn)": 1574,
    "fn(z*z)": 524, "fn*fn": 879, "fn+fn": 1096, "fn*z+z": 1072, "fn(z)+fn(pix)": 1395, "barnsleym1": 1710,
    "barnsleyj1": 5858, "barnsleym2": 1011, "barnsleyj2": 5454, "barnsleym3": 936, "barnsleyj3": 1549, "manowar": 943,
    "manowarj": 1579, "spider": 1551, "tetrate": 1031, "marksmandel": 1021, "marksjulia": 1190, "cmplxmarksmand": 1021,
    "cmplxmarksjul": 1939, "marksmandelpwr": 582, "tim's_error": 567, "magnet1m": 2475, "magnet1j": 1126,
    "magnet2m": 1365, "magnet2j": 1973, "mandphoenix": 981, "phoenix": 1507, "mandphoenixclx": 1173,
    "phoenixcplx": 2552, "sierpinski": 2013, "newton": 1983, "newtbasin": 801,
    "complexnewton": 2616, "complexbasin": 866, "halley": 2407, "quat": 2262, "quatjul": 2484, "hypercomplex": 1550,
    "hypercomplexj": 525, "volterra-lotka": 1299, "circle": 5037, "lyapunov": 25371,
}
WORDS = {"lyapunov": "center-mag=3.2/3.1/1.4", "volterra-lotka": "center-mag=3/2/0.5", "magnet1j": "params=1.3/0.8",
         "magnet2j": "params=1.3/0.8", "circle": "params=20"}


def test_built_in_types_draw_what_fractint_does(mandelscope, tmp_path):
    entries = [f"type={name} center-mag=0.13/0.07/0.7 maxiter={MAXITER} symmetry=none {WORDS.get(name, '')}" for name in SUMS]
    sums = {name: int(picture.sum()) for name, picture in zip(SUMS, draw(mandelscope, tmp_path, entries))}
    assert sums == pytest.approx(SUMS, rel=0.003)


CUTS = {
    "(-a)^0.5": -2j, "(-4)^(a/8)": 2j, "sqrt(0 - a)": 2j, "sqrt(conj(0 - a))": -2j, "log(-a) - log(a)": -math.pi * 1j,
    "(-a*2*0.5)^0.5": -2j, "sqrt(16/(0 - a))": -2j, "0^(-a)": 0, "log(a - 4)": 0,
    "asin(a)": math.pi / 2 + math.acosh(4) * 1j, "acosh((-1,1))": -cmath.acosh(-1 + 1j), "atanh(a)": cmath.atanh(4),
    "(a + n)^(75*a)/((a + n)^(75*a) + 1)": 1,
}


def test_zeros_and_cuts_are_fractints(mandelscope, tmp_path):
    """A pixel lasts for its second step only if the value is right."""
    entries = "".join(f"e{i} {{ a = real(p1), z = pixel: n = n + 1, |{text} - ({complex(value).real},{complex(value).imag})| < 1e-9 && n < 2 }}\n"
                      for i, (text, value) in enumerate(CUTS.items()))
    (tmp_path / "a.frm").write_text(entries)
    mandelscope("render", "a.frm", "--entry=all", "--parameter=p1=4", "--size=1x1", "--iterations=5", "--device=cpu", "-o", "{name}.npy")
    assert {text: np.load(tmp_path / f"e{i}.npy").item() for i, text in enumerate(CUTS)} == dict.fromkeys(CUTS, 2)


def test_an_orbit_may_start_on_a_pole_at_any_depth(mandelscope, tmp_path):
    """The divisor differs from 1 only at the start, where 0 to any power is 0."""
    def counts(step):
        mandelscope("render", f"--formula=F {{ z = 0: z = {step} + pixel, |z| < 4 }}", "--re=-0.7436438870371587047522",
                    "--im=0.1318259042053119704931", "--radius=1e-13", "--iterations=9000", "--size=12x8", "--device=cpu", "-o", "a.npy")
        return np.load(tmp_path / "a.npy")

    plain = counts("z*z")
    assert len(np.unique(plain)) > 5 and (counts("z*z/(1e-90*z^(-2.5) + 1)") != plain).mean() < 0.05


def test_formula_takes_an_entry_of_a_file(mandelscope, tmp_path):
    (tmp_path / "Two.FRM").write_text("A [params=3/0] { z = p1: z = z*z + pixel, |z| < 4 }\nB { z = pixel: z = fn1(z), |z| < 4 }\n")
    assert "p1=3,0" in mandelscope("convert", "--formula=Two.FRM:a").stdout
    assert "p1=5" in mandelscope("convert", "--parameter=p1=5", "--formula=Two.FRM:a").stdout
    assert "Two.FRM:NAME" in mandelscope("convert", "--formula=Two.FRM", status=2).stderr
    assert "no entry called" in mandelscope("convert", "--formula=Two.FRM:C", status=2).stderr


def test_a_plain_mandelbrot_view_has_fractints_counts(mandelscope, tmp_path):
    [picture] = draw(mandelscope, tmp_path, [f"type=mandel {VIEW} bailout=9 inside={INTERIOR}"])
    assert (picture == colours_by(OUTSIDE[""], False)).all()


def test_deep_counts_are_estimated_to_within_one(mandelscope, tmp_path):
    place = "--re=-0.7436438870371587", "--im=0.1318259042053120", "--radius=1e-9", "--iterations=4000", "--device=cpu"
    estimated, exact = draw(mandelscope, tmp_path, ["type=mandel", "type=mandel inside=bof61"], *place)
    assert 0.5 < (estimated == exact).mean() < 1 and (abs(estimated - exact) <= 1).mean() > 0.9


def test_opencl_follows_the_rules_too(mandelscope, tmp_path):
    if "cl:0.0" not in mandelscope("devices").stdout:
        pytest.skip("there is no OpenCL device")
    check_rules(mandelscope, tmp_path, ["inside=bof61"], "--device=cl:0.0")


def test_the_colours_survive_our_format_and_a_film(mandelscope, tmp_path):
    [picture] = draw(mandelscope, tmp_path, [f"type=formula formulaname=F {VIEW} inside=bof60 outside=real logmap=yes"])
    mandelscope("convert", "a.par", "--entry=e0", "-o", "a.toml")
    (tmp_path / "ramp.map").unlink()
    mandelscope("render", "a.toml", f"--size={WIDTH}x{HEIGHT}", "--device=cpu", "-o", "b.png")
    assert (np.asarray(Image.open(tmp_path / "b.png").convert("RGB"))[:, :, 0] == picture).all()
    mandelscope("video", "a.toml", f"--size={WIDTH}x{HEIGHT}", "--device=cpu", "--fps=2", "--seconds=1", "-o", "f%d.png")
    last = np.asarray(Image.open(max(tmp_path.glob("f*.png"))).convert("RGB"))[:, :, 0]
    assert last.mean() == pytest.approx(picture.mean(), rel=0.15)
