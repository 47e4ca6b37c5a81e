"""Fixtures for every area: files to write, the real command, and a real X server."""

import itertools
import os
import shutil
import subprocess
import sys

import pytest

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: needs signals, links or devices that Windows lacks")
    config.addinivalue_line("markers", "drivers: also run on each of Mesa's drivers by .ci/drivers")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


def fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI") and sys.platform == "linux":
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    is_for_another_system = any(mark.args[0] for mark in item.iter_markers("skipif"))
    return report if is_for_another_system else fail_if_skipped_in_ci(report)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARCHLINE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(tmp_path):
    """Runs `marchline` in the test's folder. A variable given as None is removed."""

    def run(*args, env=None, timeout=300):
        merged = {**os.environ, **(env or {})}
        return subprocess.run(
            [sys.executable, "-m", "marchline", *map(str, args)],
            cwd=tmp_path,
            env={name: value for name, value in merged.items() if value is not None},
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )

    return run


@pytest.fixture
def lose_context(monkeypatch):
    """Unbinds the context in the middle of a frame. As after a reset, every call is ignored."""
    from marchline.render.gpu import Executor

    def lose_context(after_frames):
        def failing(executor, *arguments):
            if next(frames) == after_frames:
                executor._gl.__exit__(None, None, None)
            return steps(executor, *arguments)

        steps, frames = Executor.steps, itertools.count()
        monkeypatch.setattr(Executor, "steps", failing)

    return lose_context


@pytest.fixture(scope="session")
def needs():
    """Skips a test whose programs are not installed."""

    def needs(*programs):
        if missing := [program for program in programs if not shutil.which(program)]:
            pytest.skip(f"needs {', '.join(missing)}")

    return needs


@pytest.fixture(scope="session")
def display(needs):
    """The DISPLAY of a 1280x720 Xvfb."""
    needs("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(
        [*command, "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
