# PyInstaller's recipe for the player. freeze.py runs it in a folder that holds settings.json.
import json
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

settings = json.loads(Path("settings.json").read_text())
analysis = Analysis(
    [settings["script"]],
    pathex=settings["paths"],
    datas=[
        *map(tuple, settings["data"]),
        *(data for package in settings["packages"] for data in collect_data_files(package)),
    ],
    hiddenimports=settings["imports"],
    excludes=settings["excludes"],
)
system = tuple(settings["system_libraries"])
binaries = [entry for entry in analysis.binaries if not Path(entry[0]).name.startswith(system)]
# On Linux these links only repeat libraries that are found without them, and not every unzip
# restores them.
data = [entry for entry in analysis.datas if entry[2] != "SYMLINK" or sys.platform != "linux"]
# The rest of a package's metadata, such as direct_url.json, says where it was installed from.
data = [
    entry
    for entry in data
    if not any(part.endswith((".dist-info", ".egg-info")) for part in Path(entry[0]).parts)
    or Path(entry[0]).name in ("METADATA", "PKG-INFO", "entry_points.txt")
]
executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name=settings["name"],
    console=sys.platform != "win32",
    contents_directory=settings["runtime"],
)
COLLECT(executable, binaries, data, name="player")
Path("contents.json").write_text(
    json.dumps({"modules": [name for name, *_ in analysis.pure], "binaries": binaries})
)
