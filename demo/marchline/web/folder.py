"""Writes a site's files, and replaces none but those that an earlier export wrote."""

import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from marchline.errors import MarchlineError
from marchline.files import check_replaceable, whole_file

MANIFEST = "marchline.json"


def check_folder(
    folder: Path, overwrite: bool, inputs: Iterable[Path], names: Collection[str] = ()
) -> set[str]:
    """Refuse unless `names` can be written there. Returns the files of an earlier export."""
    if not (folder.exists() or folder.is_symlink()):
        if not folder.parent.is_dir():
            raise MarchlineError(f"Cannot write {folder}: there is no folder {folder.parent}.")
        return set()
    if not folder.is_dir():
        raise MarchlineError(f"{folder} is in the way, and is not a folder.")
    if not (present := {path.name for path in folder.iterdir()}):
        return set()
    try:
        ours = present & {MANIFEST, *json.loads((folder / MANIFEST).read_bytes())["web export"]}
    except (OSError, ValueError, LookupError, TypeError):
        raise MarchlineError(
            f"{folder} has files in it, and was not made by marchline web. Choose a new folder."
        ) from None
    if not overwrite:
        raise MarchlineError(f"{folder} exists. Add --overwrite to replace it.")
    check_replaceable([folder / name for name in sorted(ours)], True, inputs)
    for name in sorted(present - ours):
        if name.casefold() in names:
            raise MarchlineError(f"{folder / name} is in the way, and marchline did not write it.")
    return ours


def write_folder(
    folder: Path, files: Mapping[str, bytes], overwrite: bool, inputs: Iterable[Path]
) -> None:
    """Whatever else has been put in the folder, such as a repository, stays."""

    def write(name: str, content: bytes) -> None:
        with whole_file(folder / name) as file:
            file.write(content)

    def claim(names: Iterable[str]) -> None:
        write(MANIFEST, json.dumps({"web export": sorted(names)}).encode())

    earlier = check_folder(folder, overwrite, inputs, files) - {MANIFEST}
    folder.mkdir(exist_ok=True)
    claim({*earlier, *files})  # first, so that an export that is cut short can be replaced
    for name, content in files.items():
        write(name, content)
    for name in earlier - files.keys():
        (folder / name).unlink()
    claim(files)
