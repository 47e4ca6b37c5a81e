import subprocess
import sys

import pytest

# Presses Ctrl-C as a module is imported, in the way that each library might meet it.
PROGRAM = """
import runpy, signal, sys

def plainly():
    signal.raise_signal(signal.SIGINT)

def disguised():
    try:
        plainly()
    except KeyboardInterrupt as error:
        raise ImportError("the extension did not load") from error

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            {how}()

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
sys.argv = ["marchline", "check"]
runpy.run_module("marchline", run_name="__main__")
"""


@pytest.mark.parametrize(("module", "how"), [("typer", "plainly"), ("numpy", "disguised")])
def test_ctrl_c_during_the_imports_shows_no_traceback(module, how):
    program = PROGRAM.format(module=module, how=how)
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")
