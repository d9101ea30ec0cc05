"""The bearer token: where it comes from, and whether a request has it."""

import os
import re
import secrets
import tempfile
from collections.abc import Iterable
from hashlib import sha256
from hmac import compare_digest
from pathlib import Path
from typing import Final

from filelock import FileLock

VARIABLE: Final = "QUESTENGINE_TOKEN"
FILE: Final = Path(".questengine", "token")
SHORT: Final = 16


class BadToken(Exception):
    """There is no token fit to use. The message never holds the token."""


class Token:
    """Keeps only a digest, so that no log or traceback can show the token, nor timing its length."""

    def __init__(self, secret: bytes, source: str) -> None:
        secret = secret.strip()
        if not re.fullmatch(rb"[!-~]+", secret):
            raise BadToken(f"the token in {source} must be ASCII letters, digits and signs, with no spaces")
        self.source = source
        self.is_short = len(secret) < SHORT
        self._digest = sha256(secret).digest()

    def admits(self, headers: Iterable[tuple[bytes, bytes]]) -> bool:
        for name, value in headers:
            if name == b"authorization":
                scheme, _, offered = value.partition(b" ")
                matches = compare_digest(sha256(offered.strip()).digest(), self._digest)
                return matches and scheme.lower() == b"bearer"
        return False


def find_token(world: Path) -> Token:
    """From the environment, or else from the world's token file, which is made if need be."""
    if given := os.environ.get(VARIABLE, "").strip():
        return Token(given.encode("utf-8", "replace"), VARIABLE)
    file = world / FILE
    try:
        if not file.exists():
            _generate(file)
        if os.name == "posix" and file.stat().st_mode & 0o077:
            raise BadToken(f"other users have access to {file}; delete it, and a new token is made")
        return Token(file.read_bytes(), str(file))
    except OSError as error:
        raise BadToken(f"{file} cannot be used: {error.strerror}; set {VARIABLE} instead") from None


def _generate(file: Path) -> None:
    """The file appears whole, private and already ignored. On Windows it is the folder that is private."""
    folder = file.parent
    folder.mkdir(mode=0o700, exist_ok=True)
    with FileLock(folder / "lock"):
        if file.exists():
            return
        (folder / ".gitignore").write_bytes(b"*\n")
        descriptor, draft = tempfile.mkstemp(dir=folder)
        with os.fdopen(descriptor, "wb") as opened:
            opened.write(secrets.token_urlsafe(32).encode("ascii") + b"\n")
            opened.flush()
            os.fsync(descriptor)
        Path(draft).replace(file)
