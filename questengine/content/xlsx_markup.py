"""What calamine does not tell about a workbook, and would let us misread.

It gives 50% as 0.5, `101,102` as 101102 and a formula with no saved result as an empty cell,
and it allocates a sheet's whole rectangle however few cells are filled.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Literal
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from questengine.content.text import file_error

MAX_UNPACKED_MB = 256
MAX_CELLS = 10_000_000
BUILT_IN_FORMATS = {"3": "#,##0", "9": "0%", "10": "0.00%"}
FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]*)(?<!/)>(?=\s*<[^/])")
POSITION = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]{1,7})""")
STYLE = re.compile(rb"""\bs=["']([0-9]{1,9})""")
UNCALCULATED = re.compile(rb"\s*<(?:\w+:)?f\b(?:[^<>]*/>|[^<]*<[^<>]*>)\s*+(?!<(?:\w+:)?v\b[^<>/]*>[^<])")
TEXT_RESULT = re.compile(rb"""\bt=["']str""")

Trap = Literal["percent", "thousands", "uncalculated"]


class Markup:
    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.archive = ZipFile(BytesIO(data))
        if sum(part.file_size for part in self.archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            message = f"the workbook unpacks to more than {MAX_UNPACKED_MB} MB"
            raise file_error("too-large", file, message, "split it into several files")
        self.sheet_parts = dict(self.find_sheets())
        self.style_traps = dict(self.find_styles())

    def part(self, name: str) -> Element:
        return fromstring(self.archive.read(name))

    def find_sheets(self) -> Iterator[tuple[str, str]]:
        targets = {link.get("Id"): link.get("Target", "") for link in self.part("xl/_rels/workbook.xml.rels")}
        for sheet in self.part("xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
            for target in (targets[link] for name, link in sheet.items() if name.endswith("}id")):
                yield sheet.get("name", ""), "xl/" + target.lstrip("/").removeprefix("xl/")

    def find_styles(self) -> Iterator[tuple[int, Trap]]:
        if "xl/styles.xml" not in self.archive.namelist():
            return
        styles = self.part("xl/styles.xml")
        custom = {f.get("numFmtId", ""): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
        formats = BUILT_IN_FORMATS | custom
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            # A % that is quoted or escaped is only decoration.
            code = re.sub(r'"[^"]*"|\\.', "", formats.get(style.get("numFmtId", ""), ""))
            if "%" in code:
                yield number, "percent"
            elif code == BUILT_IN_FORMATS["3"]:
                yield number, "thousands"

    def traps(self, sheet: str) -> dict[tuple[int, int], Trap]:
        """The cells to take care over, by row and column from 0. Refuses a sheet too large to load."""
        xml = self.archive.read(self.sheet_parts[sheet])
        found: dict[tuple[int, int], Trap] = {}
        height = width = 0
        for cell in FILLED_CELL.finditer(xml):
            if not (position := POSITION.search(cell[1])):
                continue
            row, column = int(position[2]), column_number(position[1])
            height, width = max(height, row), max(width, column)
            if height * width > MAX_CELLS:
                message = f"sheet {sheet} spans more than {MAX_CELLS:,} cells"
                advice = f"split it, or clear stray cells such as {position[1].decode()}{row}"
                raise file_error("too-large", self.file, message, advice, row, column)
            if UNCALCULATED.match(xml, cell.end()) and not TEXT_RESULT.search(cell[1]):
                found[row - 1, column - 1] = "uncalculated"
            elif self.style_traps and (style := STYLE.search(cell[1])) and int(style[1]) in self.style_traps:
                found[row - 1, column - 1] = self.style_traps[int(style[1])]
        return found


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
