"""Python's packages and the wheels: fetched once, checked by hash, and cached."""

import hashlib
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import requests
import yaml

from marchline.cache import cached
from marchline.errors import MarchlineError

log = logging.getLogger("marchline")

CONDA_HOST = "https://conda.anaconda.org"
PATIENCE = 10, 60  # seconds to connect, and then without an answer
RETRIES = 2


def fetch(pins: Mapping[str, str]) -> dict[str, Path]:
    """`pins` has the SHA-256 of each wheel, by its name, and of each conda-forge package, by its
    path in the channel."""
    failures: list[MarchlineError] = []

    def make(name: str, path: Path) -> None:
        if failures:  # from then on, only find out what else is missing
            raise failures[0]
        log.info(f"Downloading {Path(name).name}.")
        data = _wheel(name, pins[name]) if name.endswith(".whl") else _conda_package(name)
        if (digest := hashlib.sha256(data).hexdigest()) != pins[name]:
            raise MarchlineError(f"{name} came with the SHA-256 {digest}, not {pins[name]}.")
        path.write_bytes(data)

    found = {}
    for name, digest in pins.items():
        try:
            found[name] = cached("runtimes", digest, Path(name).suffix, partial(make, name))
        except MarchlineError as error:
            failures.append(error)
    if failures:
        missing = "".join(f"  {name}\n" for name in pins if name not in found)
        raise MarchlineError(
            f"{failures[0]}\nPacking needs these files from conda-forge and PyPI:\n{missing}"
            "They are downloaded only once. Connect to a network and pack again, or copy the"
            ' "runtimes" folder of Marchline\'s cache from a machine that has packed for this'
            " system."
        )
    return found


def _conda_package(name: str) -> bytes:
    url = f"{_conda_host().rstrip('/')}/conda-forge/{name}"
    with requests.Session() as session:
        session.mount(url, requests.adapters.HTTPAdapter(max_retries=RETRIES))
        certificates = _setting("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
        try:
            response = session.get(url, timeout=PATIENCE, verify=certificates or True)
            response.raise_for_status()
        except OSError as error:
            cause: BaseException = error
            while deeper := cause.__context__:  # the outer ones repeat it at length
                cause = deeper
            raise MarchlineError(f"Cannot download {url}: {cause}.") from None
        return response.content


def _conda_host() -> str:
    """Where conda itself would look for a channel."""
    if host := _setting("CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS"):
        return host
    try:
        settings = Path(os.environ.get("CONDARC") or Path.home() / ".condarc").read_bytes()
        return str(yaml.safe_load(settings)["channel_alias"])
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        return CONDA_HOST


def _wheel(name: str, digest: str) -> bytes:
    """pip knows the user's index, credentials, proxy and certificates."""
    project, version, _, abi, platforms = Path(name).stem.split("-")
    options = ["--no-deps", "--only-binary=:all:", "--no-cache-dir", "--no-input", "--quiet"]
    options += [f"--abi={abi}", f"--python-version={abi.removeprefix('cp')}"]
    options += [f"--platform={platform}" for platform in platforms.split(".")]
    options += [f"--retries={RETRIES}", "--disable-pip-version-check"]
    index = _setting("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL")
    with tempfile.TemporaryDirectory(prefix="marchline-") as folder:
        wanted = Path(folder, "requirements.txt")
        wanted.write_text(f"{project}=={version} --hash=sha256:{digest}", "utf-8")
        result = subprocess.run(
            [sys.executable, "-P", "-m", "pip", "download", *options, "-r", wanted, "-d", folder],
            env={**os.environ, **({"PIP_INDEX_URL": index} if index else {})},
            capture_output=True,
            errors="replace",
        )
        if result.returncode:
            raise MarchlineError(f"pip cannot download {name}:\n{result.stderr.strip()[-1000:]}")
        return Path(folder, name).read_bytes()


def _setting(*variables: str) -> str | None:
    return next(filter(None, map(os.environ.get, variables)), None)
