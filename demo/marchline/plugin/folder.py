"""A folder as a source of plugins: its .py files, and the .glsl files that stand alone."""

import hashlib
import re
import sys
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from marchline.files import read_text
from marchline.glsl.tokens import COMMENT
from marchline.inputs import collecting
from marchline.plugin import data
from marchline.plugin.types import Effect, Filter, Formula, Shaded, Transition

MODULE_PREFIX = "marchline_plugin_"


@dataclass(frozen=True)
class LoneShader:
    """A .glsl file as a plugin. The function that it defines decides what it is."""

    path: Path

    def provided(self) -> dict[str, Shaded]:
        """By the kind's name in the hooks: "effects", "filters" and so on."""
        # A glance rather than a parse, so that only the shaders in use cost time or can fail.
        code = COMMENT.sub("", read_text(self.path))
        found: dict[str, Shaded] = {}
        for kind in (Effect, Filter, Transition, Formula):
            entries = (r"\s+".join(entry.split("(")[0].split()) for entry in kind.ENTRIES.values())
            if re.search(rf"\b(?:{'|'.join(entries)})\s*\(", code):
                found[f"{kind.__name__.lower()}s"] = kind(self.path.stem, self.path)
        return found


def plugin_files(folder: Path) -> list[Path]:
    """A .glsl file with a .py of the same name is that module's to register."""
    files = sorted(path for path in folder.iterdir() if path.name[0] not in "._")
    modules = [path for path in files if path.suffix == ".py"]
    shaders = [path for path in files if path.suffix.lower() == ".glsl"]
    return modules + [path for path in shaders if path.with_suffix(".py") not in modules]


def load_file(path: Path) -> object:
    """The plugin in a file. A module runs afresh when it or a file that it read changes."""
    if path.suffix != ".py":
        return LoneShader(path)
    code = path.read_bytes()
    stem = path.stem.replace(".", "_")  # a dot would name a package
    name = f"{MODULE_PREFIX}{stem}_{hashlib.sha256(code).hexdigest()[:12]}"
    file = str(path.resolve())
    inputs = data.inputs_of(name)
    is_stale = inputs is None or data.has_changed(inputs)
    if is_stale or getattr(sys.modules.get(name), "__file__", None) != file:
        inputs = data.watch(name)
        inputs.add(Path(file)).data = code
        spec = spec_from_file_location(name, file)
        assert spec  # there is one for any .py file
        module = sys.modules[name] = module_from_spec(spec)
        try:
            with collecting(inputs):
                exec(compile(code, file, "exec"), vars(module))
            data.add_imports(inputs, code, Path(file).parent)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
