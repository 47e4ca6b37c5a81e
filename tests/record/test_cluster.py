"""A real scheduler and real workers, each a process of its own, all on loopback."""

import json
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, suppress

import numpy as np
import pytest

from marchline import MarchlineError
from recordings import GATED_OPTIONS, frames_of, painted, start, wait_for

psutil = pytest.importorskip("psutil")
pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def launch(tmp_path):
    """Starts a process that does not outlive the test."""
    with ExitStack() as stack:

        def launch(folder, *args, **options):
            (tmp_path / folder).mkdir(exist_ok=True)
            process = stack.enter_context(start(tmp_path / folder, *args, **options))
            stack.callback(process.kill)
            return process

        yield launch


def scheduler_address(file):
    try:
        return json.loads(file.read_text())["address"]
    except (OSError, ValueError):
        return None


def test_a_cluster_outlives_a_worker_and_refuses_a_stranger(unbroken, launch, write, tmp_path):
    quiet = {"stderr": subprocess.DEVNULL}
    options = "--port", 0, "--scheduler-file", "address.json", *LOOPBACK
    scheduler = launch("scheduler", "dask", "scheduler", *options, **quiet)
    address = wait_for(lambda: scheduler_address(tmp_path / "scheduler/address.json"), scheduler)

    def worker(name, **env):
        options = "--name", name, "--no-nanny", "--nthreads", 2, "--local-directory", "."
        env["MARCHLINE_CACHE"] = "cache"
        return launch(name, "dask", "worker", address, *options, *LOOPBACK, env=env, **quiet)

    with (tmp_path / "log").open("w") as log:
        command = "record", *GATED_OPTIONS, "-o", "a.mp4", "--cluster", address
        client = launch(".", "marchline", *command, stderr=log)

    def wait_to_hear(text):
        wait_for(lambda: text in (tmp_path / "log").read_text(), client)

    wait_to_hear("Waiting for one")
    for name in ("gated.yaml", "paint.glsl"):  # so that nothing can come by a shared disk
        (tmp_path / name).unlink()
    shutil.rmtree(tmp_path / "plugins")
    workers = {f"held-{process.pid}": process for process in map(worker, ("one", "two"))}
    wait_to_hear("The worker one")
    wait_to_hear("The worker two")
    write("old/numpy-1.0.dist-info/METADATA", "Name: numpy\nVersion: 1.0\n")
    worker("stranger", PYTHONPATH=str(tmp_path / "old"))
    wait_to_hear("is refused. It has numpy 1.0 and not")
    (held,) = wait_for(lambda: list(tmp_path.glob("held-*")), client)
    workers[held.name].kill()
    wait_to_hear("is lost")
    (tmp_path / "hold").unlink()

    assert client.wait(200) == 0
    said = (tmp_path / "log").read_text()
    assert "The worker stranger (tcp://127.0.0.1:" in said
    assert "Traceback" not in said
    assert np.array_equal(frames_of(tmp_path / "a.mp4"), unbroken)
    assert not (tmp_path / "a.mp4.pieces").exists()


def answers_without_a_key(port):
    """Dask greets whoever it accepts, and a web page answers a request."""
    unchecked = ssl.create_default_context()
    unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
    for wrap in (lambda plain: plain, unchecked.wrap_socket):
        with suppress(OSError), wrap(socket.create_connection(("127.0.0.1", port), 0.5)) as peer:
            peer.sendall(b"GET /health HTTP/1.0\r\n\r\n")
            reply = peer.recv(100)
            if reply and not reply.startswith((b"\x15", b"HTTP/1.1 404")):  # a TLS alert
                return True
    return False


def test_a_local_cluster_is_only_on_loopback_and_only_for_its_own_client(
    unbroken, launch, tmp_path
):
    client = launch(".", "marchline", "record", *GATED_OPTIONS, "-o", "a.mp4", "--cluster", "local")
    wait_for(lambda: any(tmp_path.glob("held-*")), client)
    family = [psutil.Process(client.pid), *psutil.Process(client.pid).children(recursive=True)]
    sockets = [each for process in family for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    for port in {each.laddr.port for each in sockets if each.status == "LISTEN"}:
        assert not answers_without_a_key(port)
    (tmp_path / "hold").unlink()
    said = client.communicate(timeout=200)[1]
    assert client.returncode == 0, said
    assert "Traceback" not in said
    assert np.array_equal(frames_of(tmp_path / "a.mp4"), unbroken)


def test_a_scheduler_that_is_not_there_is_named(record, write, monkeypatch):
    monkeypatch.setattr("marchline.record.cluster.CONNECT_SECONDS", 0.2)
    write("demo.yaml", "shots:\n" + painted())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(MarchlineError, match=f"Cannot reach a Dask scheduler at {address}"):
            record("a.mp4", "--cluster", address)
