"""One user of the stress run, who stores, edits and asks at random, and checks every reply."""

import itertools
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from benchmarks.ledgers import Memories, Memory, Sources, Violation
from benchmarks.wire import ToolError

Call = Callable[..., list[str]]
"""Calls a tool. It raises `EOFError` if the process was killed first, and starts another the next time."""

# The project stays the same size, so that whatever grows is a leak.
_MOST_MEMORIES = 100
_MOST_CALLS = 200 + 4
_UNREAD = re.compile(r"Still indexing: [\d,]+ files? pending")
_DEFINITION = re.compile(r"^ *(?:def|class|func|function|fn) (\w{4,})", re.M)


class User:
    def __init__(
        self,
        name: str,
        call: Call,
        sources: Sources,
        memories: Memories,
        paths: list[str],
        terminal: Call | None = None,
        is_owner: bool = True,
    ) -> None:
        """`paths` are the source files that all users edit. Only the owner has personal memories."""
        self._terminal, self._is_owner = terminal, is_owner
        self.counts: Counter[str] = Counter()
        self._name, self._call, self._sources, self._memories = name, call, sources, memories
        self._chance = random.Random(name)
        self._originals = {path: sources.text(path) or "" for path in paths}
        self._symbols = sorted({name for text in self._originals.values() for name in _DEFINITION.findall(text)})
        self._serials = itertools.count(100_000)
        self._own_path: str | None = None

    def act(self) -> None:
        # A command costs as much as a hundred calls.
        commands = 15 if self._call is self._terminal else 0.1 * bool(self._terminal)
        actions = {
            self.ask: 25,
            self.define: 8,
            self.search: 5,
            self.other_tools: 4,
            self.edit_and_ask: 12,
            self.edit_shared_file: 8,
            self.store: 12 if self._memories.living < _MOST_MEMORIES else 0,
            self.store_with_others: 4,
            self.update: 8,
            self.delete: 6,
            self.read_back: 8,
            self.review: 0.5,
            self.undo: commands,
            self.read_history: commands / 2,
        }
        with suppress(EOFError):
            self._chance.choices(list(actions), list(actions.values()))[0]()

    def ask(self) -> None:
        # A few questions recur, so that some answers come from the cache.
        query = self._chance.choice([self._words(2), *self._chance.choices(self._symbols[:: len(self._symbols) // 5])])
        self._checked("doclea_context", query=query, tokenBudget=self._chance.choice([1000, 4000]))

    def define(self) -> None:
        try:
            self._checked("doclea_code", symbol=self._chance.choice(self._symbols))
        except ToolError as error:  # Its file may be deleted just now, or pending, which the message then says first.
            if "No symbol" not in str(error):
                raise

    def search(self) -> None:
        self._tool("doclea_search", query=self._words(2))

    def other_tools(self) -> None:
        if self._chance.random() < 0.5:
            self._tool("doclea_status")
        else:
            self._tool("doclea_window", query=self._words(2))

    def review(self) -> None:
        """This user's own file is not committed, so it is part of the change for as long as it is there."""
        review = self._tool("doclea_changes", tokenBudget=20_000)
        named = set(re.findall(rf"probes/{self._name}_\w\.py", review))
        if named != {self._own_path} - {None} and not _UNREAD.search(review):
            raise Violation(f"The own file is {self._own_path}, but the review was:\n{review}")
        self.counts["reviews"] += 1

    def edit_and_ask(self) -> None:
        """Nobody else edits this user's own file, so the answer must show it as it is, or say that it is behind."""
        symbol, serial = f"probe_{self._name}", next(self._serials)
        path, other = self._chance.sample([f"probes/{self._name}_{side}.py" for side in "ab"], 2)
        roll = self._chance.random()
        if self._own_path and roll < 0.1:
            self._sources.delete(self._own_path)
            self._own_path = None
        elif self._own_path and roll < 0.3:
            moved = other if self._own_path == path else path
            self._sources.rename(self._own_path, moved)
            self._own_path = moved
        else:
            self._own_path = self._own_path or path
            source = "\n" * self._chance.randrange(2) + f"def {symbol}():\n    return {serial}\n"
            self._sources.write(self._own_path, source, in_place=roll < 0.7)
        answer = self._checked("doclea_context", query=symbol)
        if _UNREAD.search(answer):
            self.counts["edits reported as pending"] += 1
            return
        places = re.findall(rf"`{symbol}` \(function\) (\S+):", answer)
        source = self._sources.text(self._own_path) if self._own_path else ""
        if places != [self._own_path] * bool(source) or source.strip() not in answer:
            raise Violation(f"{symbol} is in {self._own_path} as {source!r}, but the answer was:\n{answer}")
        self.counts["edits seen at once"] += 1

    def edit_shared_file(self) -> None:
        """It shifts the lines of real code under the other users' questions, or moves or deletes that code."""
        original = self._chance.choice(list(self._originals))
        moved = "{}_moved.{}".format(*original.rsplit(".", 1))
        with self._sources.lock:
            path = next((each for each in (original, moved) if self._sources.text(each) is not None), None)
            roll = self._chance.random()
            if path and roll < 0.05:
                self._sources.delete(path)
            elif path and roll < 0.2:
                self._sources.rename(path, moved if path == original else original)
            else:
                lines = self._originals[original].split("\n")
                for _ in range(self._chance.randrange(4)):
                    lines.insert(self._chance.randrange(len(lines)), "")
                self._sources.write(path or original, "\n".join(lines), in_place=roll < 0.6)
        self.counts["edits"] += 1

    def store(self) -> None:
        text, scope = self._new_text(), self._chance.choice(["project"] * 4 + ["personal"] * self._is_owner)
        self._memories.stored(self._stored_for_certain(content=text, scope=scope), text, scope == "personal")

    def store_with_others(self) -> None:
        text, tag = f"Everyone knows rule {self._chance.randrange(3)}.", f"{self._name}-{self._chance.randrange(50)}"
        self._memories.stored_by_several(self._stored_for_certain(content=text, tags=[tag]), text, tag)

    def update(self) -> None:
        self._change(self._new_text())

    def delete(self) -> None:
        self._change(None)

    def read_back(self) -> None:
        with self._memories.borrowed(self._chance, self._is_owner) as memory:
            if memory:
                self._read(memory)

    def undo(self) -> None:
        """The command must bring back the text that a tool has replaced or deleted, and the tool must then show it."""
        with self._memories.borrowed(self._chance, self._is_owner) as memory:
            if not (memory and (before := self._read(memory))):
                return
            if self._write(memory, self._chance.choice([self._new_text(), None])):
                memory.texts.add(before)
                self._terminal("restore", id=memory.id)
                memory.texts = {before}
                self._read(memory)
                self.counts["memories restored"] += 1

    def read_history(self) -> None:
        """Each server may have added a call, and been killed before it removed the oldest."""
        calls = json.loads(self._terminal("history")[0])
        if len(calls) > _MOST_CALLS or not all(call["answer"] for call in calls):
            raise Violation(f"The history has {len(calls)} calls, or one without its answer")
        self.counts["histories read"] += 1

    def _read(self, memory: Memory) -> str | None:
        try:
            text = json.loads(self._tool("doclea_search", id=memory.id))["content"]
        except ToolError as error:
            text = None if str(error).startswith("No memory has the id") else str(error)
        if text not in memory.texts:
            raise Violation(f"The memory {memory.id} read {text!r}, and not one of {memory.texts}")
        memory.texts = {text}
        self.counts["memories read back"] += 1
        return text

    def _change(self, text: str | None) -> None:
        with self._memories.borrowed(self._chance, self._is_owner) as memory:
            if memory:
                self._write(memory, text)

    def _write(self, memory: Memory, text: str | None) -> bool:
        """Whether it was acknowledged."""
        before = set(memory.texts)
        memory.texts.add(text)
        tool, arguments = ("doclea_store", {"content": text}) if text else ("doclea_delete", {})
        try:
            self._tool(tool, id=memory.id, **arguments)
        except EOFError:
            self.counts["writes cut short"] += 1
        except ToolError as error:
            if _UNREAD.search(str(error)):
                memory.texts = before
                self.counts["updates refused until indexed"] += 1
            elif str(error).startswith("Nothing was changed: you have not seen"):
                memory.texts = before
                self.counts["updates refused as unseen"] += 1
            elif None in before and str(error).startswith("No memory has the id"):
                memory.texts = {None}
            else:
                raise
        else:
            memory.texts = {text}
            self.counts["writes acknowledged"] += 1
            return True
        return False

    def _stored_for_certain(self, **arguments: Any) -> str:
        """Like an agent that got no reply, it stores the text again. That must not make a second memory."""
        while True:
            with suppress(EOFError):
                memory_id = json.loads(self._tool("doclea_store", **arguments))["id"]
                self.counts["writes acknowledged"] += 1
                return memory_id
            self.counts["writes cut short"] += 1

    def _tool(self, tool: str, **arguments: Any) -> str:
        text = self._call(tool, **arguments)[0]
        self.counts["calls"] += 1
        return text

    def _checked(self, tool: str, **arguments: Any) -> str:
        asked = time.monotonic()
        answer = self._tool(tool, **arguments)
        self.counts["quotes checked"] += self._sources.check(answer, asked)
        return answer

    def _words(self, count: int) -> str:
        return " ".join(self._chance.choices(self._symbols, k=count)).replace("_", " ")

    def _new_text(self) -> str:
        return f"Fact {next(self._serials)} of {self._name} is about {self._words(4)}."
