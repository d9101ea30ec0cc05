"""Writing findings' scenarios to a folder, without touching a file that somebody else wrote or changed."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Final
from zlib import crc32

from questengine.tools.explore.findings import Finding
from questengine.tools.scenarios.runner import SUFFIX

FOLDER: Final = "findings"


def save(findings: Sequence[Finding], folder: Path) -> list[Path | None]:
    """Replace the last run's files. Returns each finding's own."""
    for path in folder.glob(f"*{SUFFIX}"):
        if _is_untouched(path):
            path.unlink()
    return [_write(finding, folder) if finding.scenario else None for finding in findings]


def _write(finding: Finding, folder: Path) -> Path:
    problem = finding.problem
    file = re.sub(r"\W+", "-", PurePosixPath(problem.file).stem)[:60]
    stem = f"{problem.code}-{problem.quest or f'{file}-{problem.line}'}"
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}{SUFFIX}" for number in count(1))
    path = next(path for path in paths if not path.exists() and not path.is_symlink())
    body = finding.scenario.encode()
    with path.open("xb") as target:
        target.write(_heading(body) + b"\n" + body)
    return path


def _heading(body: bytes) -> bytes:
    return b"# Written by `questengine explore`, which replaces it unless you edit it (%08x)." % crc32(body)


def _is_untouched(path: Path) -> bool:
    if not path.is_file():
        return False
    heading, _, body = path.read_bytes().replace(b"\r\n", b"\n").partition(b"\n")
    return heading == _heading(body)
