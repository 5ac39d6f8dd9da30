#!/usr/bin/env python3
"""Runs clang-tidy on each source that has not passed with the content that it has now.

A source's key is a hash of its text, of every header of ours that it includes at any depth, of its compile
command, and of clang-tidy's version and settings. A key that passes is remembered in the user's cache, so any
checkout lints only what has changed and what includes that. Run it from the checkout's root.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-22"
INCLUDE = re.compile(rb'^\s*#\s*include "([^"]+)"', re.MULTILINE)
NOISE = re.compile(r"^\d+ warnings? generated\.\n", re.MULTILINE)
KEPT_SECONDS = 30 * 24 * 3600  # A key that has not been used for so long is forgotten.


@cache
def includes_of(file: Path) -> list[Path]:
    """Those that are in the checkout. Generated files are not, and follow from files that are."""
    names = [name.decode() for name in INCLUDE.findall(file.read_bytes())]
    return [path for name in names for path in (Path(name), file.parent / name) if path.is_file()]


@cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def key_of(source: Path, context: str) -> str:
    reached = {source}
    waiting = [source]
    while waiting:
        fresh = set(includes_of(waiting.pop())) - reached
        reached |= fresh
        waiting += fresh
    listing = "".join(f"{digest_of(file)} {file}\n" for file in sorted(reached))
    return hashlib.sha256((context + listing).encode()).hexdigest()


def commands_in(build: Path) -> dict[Path, str]:
    """By source, and without the checkout's own path, so that clones share their keys."""
    root = f"{Path.cwd()}/"
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["file"].removeprefix(root)): entry["command"].replace(root[:-1], "") for entry in entries}


def passes(source: Path, build: Path, stamp: Path) -> bool:
    done = subprocess.run(
        [TIDY, "-p", build, "--quiet", source], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    print(NOISE.sub("", done.stdout), end="", flush=True)
    if done.returncode == 0:
        stamp.touch()
    else:
        stamp.unlink(missing_ok=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="lint those that have passed too")
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    passed = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "twinbench" / "lint"
    passed.mkdir(parents=True, exist_ok=True)
    version = subprocess.run([TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    settings = version.strip().splitlines()[0] + digest_of(Path(".clang-tidy"))  # Later lines name the processor.
    commands = commands_in(arguments.build)
    stamps = {source: passed / key_of(source, settings + commands.get(source, "")) for source in arguments.sources}
    due = [source for source, stamp in stamps.items() if arguments.all or not stamp.exists()]
    for stamp in filter(Path.exists, stamps.values()):
        stamp.touch()
    for stamp in passed.iterdir():
        if stamp.stat().st_mtime < time.time() - KEPT_SECONDS:
            stamp.unlink(missing_ok=True)

    print(f"clang-tidy: {len(due)} of {len(stamps)} sources", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: passes(source, arguments.build, stamps[source]), due))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
