# PyInstaller's recipe for the player. freeze.py runs it in a folder that holds order.json.
import json
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

order = json.loads(Path("order.json").read_text())
analysis = Analysis(
    [order["script"]],
    pathex=order["paths"],
    datas=[
        *map(tuple, order["data"]),
        *(data for package in order["packages"] for data in collect_data_files(package)),
    ],
    hiddenimports=order["imports"],
    excludes=order["excludes"],
)
binaries = [
    entry for entry in analysis.binaries if not Path(entry[0]).name.startswith(tuple(order["theirs"]))
]
# On Linux these links only repeat libraries that are found without them, and not every unzip
# restores them.
data = [entry for entry in analysis.datas if entry[2] != "SYMLINK" or sys.platform != "linux"]
executable = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name=order["name"],
    console=sys.platform != "win32",
    contents_directory=order["runtime"],
)
COLLECT(executable, binaries, data, name="player")
Path("contents.json").write_text(
    json.dumps({"modules": [name for name, *_ in analysis.pure], "binaries": binaries})
)
