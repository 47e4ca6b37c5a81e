"""`doctor`."""

import logging

from marchline.cli.app import app
from marchline.errors import MarchlineError


@app.command()
def doctor() -> None:
    """Describe this machine, and test that it draws correctly.

    The report is for pasting into a bug. The exit status is 1 if a picture is wrong.
    """
    from marchline.doctor.pictures import results
    from marchline.doctor.system import facts

    logging.getLogger("marchline").setLevel(logging.WARNING)
    # Line by line, so that a driver that crashes leaves a report up to there.
    for heading, finding in facts():
        print(f"{heading:11}" + finding.replace("\n", "\n" + " " * 11), flush=True)
    print()
    wrong = []
    for scene, path, finding, is_right, timing in results():
        verdict = "ok" if is_right else "WRONG"
        print(f"{scene:11}{path:10}{verdict:7}{finding:27}{timing}".rstrip(), flush=True)
        wrong += [] if is_right else [f"{scene} ({path})"]
    if wrong:
        raise MarchlineError(
            f"\nWrong pictures: {', '.join(wrong)}. Update the graphics driver. If only compute is"
            " wrong, set MARCHLINE_SHADERS=fragment."
        )
    print("\nEvery picture is right.")
