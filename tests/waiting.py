import time


def until(condition):
    """Poll until something is true. The limit is only so that a failure ends."""
    deadline = time.monotonic() + 200
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result
