"""Times an edit to its diagnostics in `shapecheck server` beside `pyrefly lsp`, and watches memory.

Both servers are open on the same model, and take turns. Each edit makes or mends a shape error in
one method, and the clock stops when the diagnostics show that. shapecheck reports the edited
class first, so the time for the whole file is shown too. Memory is read from Linux's /proc.
"""

import argparse
import ast
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIMIT = 3
SERVER = [sys.executable, "-m", "shapecheck", "server"]
HEADERS = {
    "plain": "",
    "shapecheck": 'from shapecheck import Dim, Tensor, float32\n\nB, T = Dim("B"), Dim("T")\n',
    "pyrefly": "from shape_extensions import IntVar\nfrom torch import Tensor\n",
}
SIGNATURES = {
    "plain": "forward(self, x)",
    "shapecheck": "forward(self, x: Tensor[float32, B, T, {0}]) -> Tensor[float32, B, T, {0}]",
    "pyrefly": "forward[B: IntVar, T: IntVar](self, x: Tensor[[B, T, {0}]]) -> Tensor[[B, T, {0}]]",
}
STAGE = """

class Attention{n}(nn.Module):
    def __init__(self, dropout: float = 0.1):
        super().__init__()
        self.qkv = nn.Linear({width}, 3 * {width})
        self.proj = nn.Linear({width}, {width})
        self.drop = nn.Dropout(dropout)

    def {forward}:
        b, t, c = x.shape
        q, k, v = self.qkv(x).chunk(3, dim=-1)
        q = q.view(b, t, 4, c // 4).transpose(1, 2)
        k = k.view(b, t, 4, c // 4).transpose(1, 2)
        v = v.view(b, t, 4, c // 4).transpose(1, 2)
        scores = q @ k.transpose(-2, -1) / math.sqrt(c // 4)
        weights = self.drop(F.softmax(scores, dim=-1))
        y = (weights @ v).transpose(1, 2).reshape(b, t, c)
        return self.proj(y)


class FeedForward{n}(nn.Module):
    def __init__(self, dropout: float = 0.1):
        super().__init__()
        self.up = nn.Linear({width}, 4 * {width})
        self.down = nn.Linear(4 * {width}, {width})
        self.drop = nn.Dropout(dropout)

    def {forward}:
        hidden = F.gelu(self.up(x))
        probe = torch.zeros(2, 3) @ torch.zeros(3, {n})
        return self.drop(self.down(hidden))


class Block{n}(nn.Module):
    def __init__(self, dropout: float = 0.1):
        super().__init__()
        self.first = nn.LayerNorm({width})
        self.attention = Attention{n}(dropout)
        self.second = nn.LayerNorm({width})
        self.feed_forward = FeedForward{n}(dropout)

    def {forward}:
        x = x + self.attention(self.first(x))
        return x + self.feed_forward(self.second(x))
"""
STAGES = range(1, 23)
EDITED = 11
RIGHT = f"torch.zeros(3, {EDITED})"
CALLER = f"import torch, model\nmodel.Block{EDITED}()(torch.ones(2, 3, {32 * EDITED}))\n"


def model(notation, stages=STAGES):
    """About 1,000 lines: the blocks of a transformer, at many widths."""
    header = "import math\n\nimport torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
    parts = [
        STAGE.format(n=n, width=32 * n, forward=SIGNATURES[notation].format(32 * n)) for n in stages
    ]
    return header + HEADERS[notation] + "".join(parts)


def with_probe(path):
    """A real model, with the line to edit at the start of the middle one of its `forward`s."""
    text = path.read_text(encoding="utf-8")
    found = [node for node in ast.walk(ast.parse(text)) if getattr(node, "name", "") == "forward"]
    first, lines = found[len(found) // 2].body[0], text.split("\n")
    lines.insert(first.lineno - 1, f"{' ' * first.col_offset}probe = torch.zeros(2, 3) @ {RIGHT}")
    return "\n".join(lines)


class Editor:
    """Just enough of a client, with nothing between the clock and the pipe."""

    def __init__(self, command, folder, text):
        self.path, self.text, self.version = folder / "model.py", text, 0
        self.path.write_text(text, encoding="utf-8")
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        root = {"uri": folder.as_uri(), "name": "project"}
        start = {"processId": None, "rootUri": root["uri"], "workspaceFolders": [root]}
        self.ask("initialize", {**start, "capabilities": {}})
        self.send(method="initialized", params={})
        document = {"uri": self.path.as_uri(), "languageId": "python", "version": 0, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        self.line = text[: text.index(RIGHT)].count("\n")

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = 0
        while line := self.process.stdout.readline().strip():
            length = int(line.split()[1]) if line.startswith(b"Content-Length") else length
        if not length:
            sys.exit(f"{self.process.args[0]} has stopped")
        message = json.loads(self.process.stdout.read(length))
        if "method" in message and "id" in message:
            self.send(id=message["id"], result=None)
        return message

    def ask(self, method, params):
        self.send(id=0, method=method, params=params)
        while "method" in (message := self.receive()):
            pass
        return message["result"]

    def edit(self):
        """The seconds until the diagnostics show the edit. No two edits leave the same text."""
        self.version += 1
        is_wrong = self.version % 2 == 1
        new = f"torch.zeros({3 + is_wrong}, {100 + self.version})"
        document = {"uri": self.path.as_uri(), "version": self.version}
        changes = [{"text": self.text.replace(RIGHT, new)}]
        start = time.perf_counter()
        params = {"textDocument": document, "contentChanges": changes}
        self.send(method="textDocument/didChange", params=params)
        while True:
            message = self.receive()
            if message.get("method") == "textDocument/publishDiagnostics":
                found = message["params"]["diagnostics"]
                lines = [d["range"]["start"]["line"] for d in found if d["severity"] == 1]
                if (self.line in lines) == is_wrong:
                    return time.perf_counter() - start

    def hints(self):
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
        params = {"textDocument": {"uri": self.path.as_uri()}, "range": whole}
        return self.ask("textDocument/inlayHint", params)

    def megabytes(self):
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def close(self):
        with self.process:
            self.process.kill()


def latency(options, scratch, name, texts):
    """Print the row, and return whether it is within the limit."""
    folders = [scratch / name / side for side in ("ours", "theirs")]
    for folder in folders:
        folder.mkdir(parents=True)
    search_path = [".", *map(os.path.abspath, options.pyrefly_stubs)]
    (folders[1] / "pyrefly.toml").write_text(
        f"python-interpreter-path = {json.dumps(sys.executable)}\n"
        f'search-path = {json.dumps(search_path)}\npython-version = "3.12"\n'
    )
    commands = SERVER, [options.pyrefly, "lsp"]
    editors = list(map(Editor, commands, folders, texts))
    times, wholes = [[], []], []
    try:
        for _ in range(options.repeats + 2):
            for editor, taken in zip(editors, times, strict=True):
                start = time.perf_counter()
                taken.append(editor.edit())
                # These wait for the check of the whole file, and keep it off the other's clock.
                editor.hints()
                wholes += [time.perf_counter() - start] * (editor is editors[0])
                time.sleep(0.2)
    finally:
        for editor in editors:
            editor.close()
    ours, theirs, whole = (1000 * statistics.median(taken[2:]) for taken in (*times, wholes))
    verdict = "ok  " if ours <= LIMIT * theirs else "OVER"
    print(
        f"{name:16} {ours:4.0f} ms against {theirs:4.0f} ms  {verdict} {ours / theirs:.2f}x"
        f" (limit {LIMIT}x); the whole file and its hints {whole:4.0f} ms, {whole / theirs:.2f}x"
    )
    return ours <= LIMIT * theirs


def memory(edits, scratch):
    """Hints come from a second file too, so each edit also makes the model's import stale."""
    (scratch / "train.py").write_text(CALLER)
    editor = Editor(SERVER, scratch, model("shapecheck"))
    try:
        for done in range(1, edits + 1):
            editor.edit()
            editor.hints()
            if done % max(edits // 10, 1) == 0:
                print(f"after {done:5} edits: {editor.megabytes():.1f} MB", flush=True)
    finally:
        editor.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pyrefly", type=os.path.abspath, metavar="PATH", help="time edits beside this Pyrefly")
    add("--pyrefly-stubs", action="append", default=[], metavar="DIR", help="as for speed.py")
    add("--model", type=Path, action="append", default=[], help="a file to add a row for")
    add("--repeats", type=int, default=20, help="timed edits on each side (default: 20)")
    add("--memory", type=int, metavar="EDITS", help="show the memory over this many edits")
    options = parser.parse_args()
    if not (options.memory or (options.pyrefly and options.pyrefly_stubs)):
        parser.error("give --pyrefly with --pyrefly-stubs, or --memory")
    rows = {"plain": [model("plain")] * 2, "annotated": [model("shapecheck"), model("pyrefly")]}
    rows |= {path.stem: [with_probe(path)] * 2 for path in options.model}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        holds = [latency(options, scratch, *row) for row in rows.items() if options.pyrefly]
        if options.memory:
            memory(options.memory, scratch)
    return int(not all(holds))


if __name__ == "__main__":
    sys.exit(main())
