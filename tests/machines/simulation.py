"""Sets up a simulated machine from its data file, and reads what its drivers report.

A data file has a [display] with the GL strings, [os_release], [[pci]] cards, and [[drivers]]. A
driver is either `library`, which the loader is given as it stands, or the keys of
tests/simulator/config.h.
"""

import json
import shutil
import tomllib
from collections import Counter
from pathlib import Path

DATA = Path(__file__).parent / "data"


def describe(name):
    """The contents of the data file whose name starts with `name`."""
    [path] = DATA.glob(f"{name}*.toml")
    return tomllib.loads(path.read_text())


class Simulation:
    def __init__(self, description, folder, build_folder, display_uuid=""):
        self.folder = folder
        self.drivers = {driver["name"]: driver for driver in description.get("drivers", [])}
        self.display_uuid = display_uuid
        self.shared_cache = build_folder.resolve() / "test-cache"
        (self.shared_cache / "simulator").mkdir(parents=True, exist_ok=True)
        vendors = folder / "etc/OpenCL/vendors"
        vendors.mkdir(parents=True)
        (folder / "etc/os-release").write_text("".join(
            f'{key}="{text}"\n' for key, text in description.get("os_release", {"ID": "debian"}).items()))
        for name, driver in self.drivers.items():
            library = driver.get("library", folder / f"{name}.so")
            (vendors / f"{name}.icd").write_text(f"{library}\n")
            if "library" not in driver:
                shutil.copy(build_folder / "libsimulated_driver.so", library)
                self.set_faults(name, driver.get("faults", []))
        for card in description.get("pci", []):
            self._add_card(card)

        self.environment = {
            "OCL_ICD_VENDORS": str(vendors),
            "OCL_ICD_PLATFORM_SORT": "none",
            "XDG_CACHE_HOME": str(folder / "cache"),
            "POCL_CACHE_DIR": str(self.shared_cache / "pocl"),
            "POCL_WORK_GROUP_SPECIALIZATION": "0",  # One compilation serves every shape.
            "MESA_SHADER_CACHE_DIR": str(self.shared_cache),
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "LD_PRELOAD": str(build_folder.resolve() / "libsimulated_system.so"),
            "SIMULATED_ROOT": str(folder),
            # A small picture then goes to a GPU too, and the drivers get to report what was leaked.
            "MANDELSCOPE_DRIVER_START_MS": "0",
            "MANDELSCOPE_CLOSE_DRIVERS": "1",
        } | description.get("environment", {})
        # The force_gl_ variables are Mesa's own, which has none for the version.
        for key, text in description.get("display", {}).items():
            self.environment["SIMULATED_GL_VERSION" if key == "version" else f"force_gl_{key}"] = text

    def _add_card(self, card):
        device = self.folder / "sys/bus/pci/devices" / card["address"]
        device.mkdir(parents=True)
        (device / "class").write_text("0x030000\n")
        for key in ("vendor", "device"):
            (device / key).write_text(f"{card[key]:#06x}\n")
        (device / "driver").symlink_to(f"../../drivers/{card['driver']}")
        if "driver_version" in card:
            module = self.folder / "sys/module" / card["driver"]
            module.mkdir(parents=True)
            (module / "version").write_text(card["driver_version"] + "\n")
        if "forbidden_node" in card:
            (device / "drm" / card["forbidden_node"]).mkdir(parents=True)

    def record_speeds(self, devices):
        """Tells the program that it has timed these devices, from `devices --json`, in this order.

        A simulated CPU that is ahead of the native engine takes its place in `--device all`.
        """
        records = [{"device": f"{device['id']} {device['name']} {device['driver_version']}",
                    "route": 2, "scene": "paced", "nanoseconds_per_pixel": 2 ** place}
                   for place, device in enumerate(devices)]
        path = self.folder / "cache" / "mandelscope" / "frame-times.json"
        path.write_text(json.dumps({"format": 1, "value": records}))

    def trigger(self):
        """Arms the faults that have `trigger = "armed"`, for one strike."""
        (self.folder / "armed").touch()

    def set_faults(self, name, faults):
        """Takes effect in the next process. The program's cache does not notice."""
        faults = [f | {"trigger": str(self.folder / f["trigger"])} if "trigger" in f else f
                  for f in faults]
        text = json.dumps({"platforms": self.drivers[name].get("platforms", []), "faults": faults,
                           "binary_cache": str(self.shared_cache / "simulator")})
        text = text.replace('"uuid": "display"', f'"uuid": "{self.display_uuid}"')
        (self.folder / f"{name}.so.json").write_text(text)

    def reports(self, *kinds):
        lines = [line.split("\t", 2) for log in sorted(self.folder.glob("*.log"))
                 for line in log.read_text().splitlines()]
        return [text for _, kind, text in lines if kind in kinds]

    def calls(self):
        """How often each function was called, by the processes that ended in the ordinary way."""
        counts = Counter()
        for report in self.reports("calls"):
            name, count = report.split()
            counts[name] += int(count)
        return counts

    def offences(self):
        """The rules that the program broke, and the objects that it never released."""
        return self.reports("violation", "leak")

    def clear_reports(self):
        for log in self.folder.glob("*.log"):
            log.unlink()
