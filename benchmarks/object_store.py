"""A real S3-compatible server on loopback, for tests and benchmarks. It needs SeaweedFS's `weed` on the path."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2

BUCKET = "company"
_SERVICES = ("master", "volume", "filer", "s3")
_START_SECONDS = 60


@dataclass(frozen=True)
class Store:
    endpoint: str
    process: subprocess.Popen[bytes]

    @property
    def variables(self) -> dict[str, str]:
        return client_variables(self.endpoint)


def client_variables(endpoint: str) -> dict[str, str]:
    """With all of these given, a client looks nothing up and talks to nothing else."""
    return {
        "AWS_ENDPOINT": endpoint,
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ALLOW_HTTP": "true",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def object_store(kept: Path | None = None) -> Iterator[Store]:
    """With the bucket `BUCKET`, which is empty unless an earlier server has `kept` its objects in that folder."""
    with ExitStack() as stack:
        names = [f"{service}.port{kind}" for service in _SERVICES for kind in ("", ".grpc")]
        free = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        ports = {name: each.getsockname()[1] for name, each in zip(names, free, strict=True)}
    with tempfile.TemporaryDirectory(prefix="weed") as folder:
        options = {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "s3.port.iceberg": 0,
            "volume.preStopSeconds": 0,
            **ports,
        }
        options |= {"dir": kept or folder, "s3": "true", "volume.max": 30, "master.volumeSizeLimitMB": 1024}
        options |= {f"{name}.localSocket": f"{folder}/{name}.sock" for name in ("filer", "s3")}
        command = ["weed", "server", *(f"-{name}={value}" for name, value in options.items())]
        endpoint = f"http://127.0.0.1:{ports['s3.port']}"
        # The server takes its one account from the variables that a client reads.
        variables = os.environ | client_variables(endpoint)
        with subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL) as process:
            try:
                _make_bucket(store := Store(endpoint, process), f"http://127.0.0.1:{ports['filer.port']}")
                yield store
            finally:
                if kept:  # A server that is killed may lose its last writes.
                    process.terminate()
                    process.wait()
                process.kill()
                for service in _SERVICES:
                    Path(f"/tmp/seaweedfs-{service}-grpc-{ports[f'{service}.port.grpc']}.sock").unlink(missing_ok=True)


def _make_bucket(store: Store, filer: str) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx2.Client(trust_env=False, timeout=30) as client:
        while store.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx2.TransportError):
                client.get(store.endpoint)
                if client.put(f"{filer}/buckets/{BUCKET}/ready", content=b"x" * 4096).is_success:
                    return
            time.sleep(0.2)
    raise RuntimeError("SeaweedFS did not start.")
