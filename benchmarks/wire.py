"""An MCP client with next to no cost of its own, for timing servers over real stdio or HTTP."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import psutil

from doclea import Project
from doclea.files.roles import Role

DOCLEA = [str(Path(sys.executable).with_name("doclea"))]
_PROTOCOL = "2025-06-18"


class ToolError(RuntimeError):
    """The tool, or the server for it, answered with an error."""


class Client:
    """Shakes hands with a server that has just been started. `EOFError` means that the server has gone."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self._requests = 0
        self.unanswered: set[int] = set()
        client = {"name": "benchmark", "version": "1"}
        self._request("initialize", protocolVersion=_PROTOCOL, capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self._request("tools/list")

    def call(self, tool: str, **arguments: Any) -> list[str]:
        result = self._request("tools/call", name=tool, arguments=arguments)
        blocks = [block["text"] for block in result["content"]]
        if result.get("isError"):
            raise ToolError(blocks[0])
        return blocks

    def begin(self, tool: str, **arguments: Any) -> None:
        """Without waiting. It is `unanswered` until a later call meets its reply."""
        self._requests += 1
        self.unanswered.add(self._requests)
        self._send(id=self._requests, method="tools/call", params={"name": tool, "arguments": arguments})

    def _request(self, method: str, **parameters: Any) -> dict[str, Any]:
        self._requests += 1
        self._send(id=self._requests, method=method, params=parameters)
        while (line := self._receive()).endswith(b"\n"):
            if (reply := json.loads(line)).get("id") == self._requests and "method" not in reply:
                if "error" in reply:
                    raise ToolError(reply["error"]["message"])
                return reply["result"]
            self.unanswered.discard(reply.get("id"))
        raise EOFError

    def _receive(self) -> bytes:
        return self.process.stdout.readline()

    def _send(self, **message: Any) -> None:
        try:
            self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self.process.stdin.flush()
        except BrokenPipeError as error:
            raise EOFError from error


class HttpClient(Client):
    """The same in one session, with the address that the server printed."""

    def __init__(self, process: subprocess.Popen[bytes], url: str, token: str) -> None:
        self._url, self._reply = urlsplit(url), b""
        self._headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        self._headers |= {"Content-Type": "application/json", "MCP-Protocol-Version": _PROTOCOL}
        super().__init__(process)

    def _receive(self) -> bytes:
        reply, self._reply = self._reply, b""
        return reply

    def _send(self, **message: Any) -> None:
        try:
            with closing(HTTPConnection(self._url.netloc)) as connection:
                connection.request("POST", self._url.path, json.dumps({"jsonrpc": "2.0", **message}), self._headers)
                response = connection.getresponse()
                self._reply = response.read() + b"\n"
        except (OSError, HTTPException) as error:
            raise EOFError from error
        if response.status >= 400:
            raise ToolError(f"HTTP {response.status}: {self._reply.decode()}")
        self._headers.setdefault("Mcp-Session-Id", response.headers["Mcp-Session-Id"])


class Server(Client):
    """Starts the server too, and stops it."""

    def __init__(self, command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> None:
        self.started = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        super().__init__(subprocess.Popen(command, cwd=folder, env={**os.environ, **variables}, **pipes))
        self.seconds_to_list = self.age()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        children = self._family()
        self.process.stdin.close()
        for process in psutil.wait_procs(children, timeout=10)[1]:
            process.kill()
        self.process.stdout.close()

    def age(self) -> float:
        return time.perf_counter() - self.started

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self._family()) / 1e6

    def _family(self) -> list[psutil.Process]:
        process = psutil.Process(self.process.pid)
        return [process, *process.children(recursive=True)]


def seconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def run(command: Sequence[str], folder: Path, variables: Mapping[str, str]) -> None:
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(command, cwd=folder, env={**os.environ, **variables}, check=True, **quiet)


def questions_about(folder: Path, cache: str, count: int) -> list[str]:
    """Seeded questions from an indexed project's own symbols: two descriptions to each name."""
    with Project.open(folder, settings={"cache_dir": cache}) as project:
        graph = project.snapshot().graph
    questions: dict[str, None] = {}
    for index in random.Random(0).sample(range(len(graph)), len(graph)):
        node = graph.node(index)
        words = node.symbol.doc.partition("\n\n")[0].split()[:10]
        if node.role == Role.SOURCE and node.is_symbol and len(words) >= 5:
            questions[node.symbol.name if len(questions) % 3 == 0 else " ".join(words).lower()] = None
        if len(questions) == count:
            break
    return list(questions)
