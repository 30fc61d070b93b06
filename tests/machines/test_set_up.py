"""Getting a GPU's driver on Linux: what ./run installs, and what the window says is left to do."""

import os
import subprocess
from pathlib import Path

import pytest

from simulation import describe

INTEL = {"address": "0000:00:02.0", "vendor": 0x8086, "device": 0x9a49, "driver": "i915"}
AMD = {"address": "0000:04:00.0", "vendor": 0x1002, "device": 0x1636, "driver": "amdgpu"}
NVIDIA = {"address": "0000:01:00.0", "vendor": 0x10de, "device": 0x2560, "driver": "nvidia",
          "driver_version": "550.163.01"}
DEBIAN_12 = {"ID": "debian", "VERSION_CODENAME": "bookworm"}
MINT = {"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}


def bare(cards, os_release, mesa="25.0.7", drivers=()):
    return {"pci": cards, "os_release": os_release, "drivers": [{"name": name} for name in drivers],
            "display": {"version": f"4.5 (Core Profile) Mesa {mesa}"}}


def idle_gpu(machine):
    [problem] = [problem for problem in machine.survey()["problems"] if problem["idle_gpu"]]
    return problem


@pytest.mark.parametrize("description, advice, command", [
    (bare([INTEL], DEBIAN_12, "22.3.6"), "Install rusticl", "sudo apt install mesa-opencl-icd"),
    (bare([AMD], {"ID": "fedora"}), "Install rusticl", "sudo dnf install mesa-libOpenCL"),
    (bare([AMD], {"ID": "manjaro", "ID_LIKE": "arch"}), "Install rusticl", "sudo pacman -S opencl-mesa"),
    (bare([AMD], {"ID": "gentoo"}), "Install rusticl", ""),
    (bare([NVIDIA], MINT), "NVIDIA's driver", "sudo apt install libnvidia-compute-550"),
    (bare([NVIDIA], DEBIAN_12, drivers=["nvidia"]), "nvidia-smi", ""),
    (bare([AMD], DEBIAN_12, "22.3.6"), "Mesa 23.1 or later",
     "sudo apt install -t bookworm-backports mesa-opencl-icd"),
    (bare([INTEL], MINT, "23.2.1", drivers=["mesa"]), "a newer release", ""),
    (bare([INTEL | {"forbidden_node": "renderD250"}], MINT, drivers=["rusticl"]),
     "/dev/dri/renderD250", "sudo usermod -aG render $USER"),
])
def test_the_advice_fits_the_distribution_and_its_mesa(simulate, description, advice, command):
    problem = idle_gpu(simulate(description))
    assert advice in problem["advice"] and problem["command"] == command


def test_the_window_says_what_is_left_to_do(simulate, open_window):
    """On Debian 12 only Clover lists this GPU, and it cannot compile for it."""
    description = describe("laptop-amd") | {"os_release": DEBIAN_12}
    description["display"]["version"] = "4.5 (Core Profile) Mesa 22.3.6"
    description["drivers"][1]["platforms"][0]["devices"] = []
    window = open_window(simulate(description))
    [notice] = window.wait(lambda status: status["notices"])["notices"]
    assert "(1002:1636) is not in use" in notice and "-t bookworm-backports mesa-opencl-icd" in notice


# Each stands for all the programs of a package manager. It has installed nothing, offers what
# $OFFERED names, and prints what it is asked to install.
MANAGERS = {
    "apt-get": """case $1 in install) echo "$*" ;; indextargets) echo index ;; esac""",
    "apt-cache": """for p in $OFFERED; do [ "${p%=*}" != "$2" ] || echo "  Candidate: ${p#*=}"; done""",
    "dpkg-query": "exit 1",
    "sudo": """exec "$@" """,
}


@pytest.mark.parametrize("description, offered, installed", [
    (bare([INTEL], DEBIAN_12), "mesa-opencl-icd=22 intel-opencl-icd=22", "intel-opencl-icd mesa-opencl-icd"),
    (bare([INTEL, AMD], DEBIAN_12), "mesa-opencl-icd=25", "mesa-opencl-icd"),
    (bare([NVIDIA], DEBIAN_12), "nvidia-opencl-icd=550.163.01-2", "nvidia-opencl-icd"),
    (bare([NVIDIA], MINT), "libnvidia-compute-550=550.163.01-0ubuntu1", "libnvidia-compute-550"),
    # Another version would replace the display's driver, and NVIDIA's own installer brings OpenCL.
    (bare([NVIDIA], DEBIAN_12), "nvidia-opencl-icd=535.247.01-1", ""),
    (bare([NVIDIA], DEBIAN_12, drivers=["nvidia"]), "nvidia-opencl-icd=550.163.01-2", ""),
    (bare([], DEBIAN_12), "mesa-opencl-icd=25", ""),
])
def test_run_installs_the_drivers_of_the_gpus(simulate, tmp_path, description, offered, installed):
    for name, script in MANAGERS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    variables = simulate(description).environment | {"PATH": f"{tmp_path}:{os.environ['PATH']}",
                                                     "OFFERED": offered}
    printed = subprocess.run([Path(__file__).parents[2] / "tools/install-packages", "gpu"],
                             env=variables, check=True, capture_output=True, text=True).stderr
    assert printed.partition("--no-install-recommends")[2].strip() == installed
    assert installed or not printed
