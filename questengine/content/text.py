"""Files as bytes, and bytes as text."""

from pathlib import Path

import webencodings

from questengine.problems import ContentError, Problem

MAX_FILE_MB = 32


def file_error(
    code: str, file: str, message: str, advice: str, line: int = 0, column: int = 0
) -> ContentError:
    """A fault that stops a whole file from being read."""
    return ContentError([Problem(code, file, line, message, advice, column)])


def hidden_extension(file: str) -> ContentError:
    return file_error("unknown-format", file, "an editor has added .txt to the name", "remove the .txt")


def entry_named(folder: Path, name: str) -> Path | None:
    """A file or folder in any letter case, so that a world made on Windows loads the same everywhere."""
    return max(folder.glob("".join(f"[{letter}{letter.upper()}]" for letter in name)), default=None)


def read_bytes(path: Path, file: str) -> bytes:
    try:
        if not path.is_file():
            raise file_error("unreadable-file", file, "this is a broken link or not a file", "remove it")
        if path.stat().st_size > MAX_FILE_MB * 2**20:
            message = f"the file is larger than {MAX_FILE_MB} MB"
            raise file_error("too-large", file, message, "split it into several files")
        return path.read_bytes()
    except OSError as error:
        advice = "check its permissions, and close any program that locks it"
        raise file_error("unreadable-file", file, f"cannot be read: {error.strerror}", advice) from error


def decode(data: bytes, encoding: str, file: str, setting: str) -> str:
    """Decode by the byte-order mark, or else by `encoding`.

    `setting` is the key under [encoding] that chose it, or "" for a format that is always UTF-8.
    """
    try:
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        advice = "save the file as UTF-8"
        if setting:
            advice += f', or name its encoding under [encoding] in questengine.toml, as in {setting} = "gbk"'
        message = f"the file's encoding is not {encoding.upper()}, or the file is damaged"
        raise file_error("encoding", file, message, advice, line) from error
    return text


def read_text(path: Path, file: str, encoding: str = "utf-8", setting: str = "") -> str:
    """A file's text, with every line ending in "\\n"."""
    text = decode(read_bytes(path, file), encoding, file, setting)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = "the file holds a NUL character, as UTF-16 without a byte-order mark does"
        raise file_error("encoding", file, message, "save the file as UTF-8 text", line)
    return text
