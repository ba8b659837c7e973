"""A program that reads an XLSX workbook from standard input, and prints in JSON what its cells' values do not hold.

For each sheet it gives the `links` of formulas and the `pictures`, each as a row from 1, a column from 0, and an
address or a picture's name. That is empty for what cannot be read. The pictures follow by name, in base64.
"""

import base64
import io
import json
import posixpath
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_FORMULA = re.compile(r'\b(HYPERLINK|IMAGE|DISPIMG)\(\s*(?:"((?:[^"]|"")*)"\s*[,;)])?', re.IGNORECASE)
_CELL = re.compile(r"([A-Z]+)(\d+)")


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(io.BytesIO(data))
        self._names = set(self._archive.namelist())
        self.pictures: dict[str, str] = {}  # by their names in the archive

    def sheets(self) -> dict[str, dict[str, list[tuple[int, int, str]]]]:
        parts = self._relations("xl/workbook.xml")
        return {
            sheet.get("name", ""): self._sheet(parts.get(sheet.get(f"{_RELATION}id", ""), ""))
            for sheet in self._xml("xl/workbook.xml").iterfind(".//{*}sheet")
        }

    def _sheet(self, part: str) -> dict[str, list[tuple[int, int, str]]]:
        links, pictures = [], []
        for _, element in iterparse(self._archive.open(part)) if part in self._names else ():
            tag = element.tag.rpartition("}")[2]
            if tag == "c" and (at := _CELL.fullmatch(element.get("r", ""))):
                row, column = int(at[2]), _column(at[1])
                formula = _FORMULA.search(element.findtext("{*}f") or "")
                if formula and formula[1].upper() == "DISPIMG":
                    pictures.append((row, column, self._picture(self._wps_pictures.get(formula[2], ""))))
                elif formula:
                    links.append((row, column, (formula[2] or "").replace('""', '"')))
                elif element.get("vm"):
                    pictures.append((row, column, self._picture(self._cell_pictures.get(element.get("vm", ""), ""))))
            elif tag == "drawing":
                pictures += self._floating(self._relations(part).get(element.get(f"{_RELATION}id", ""), ""))
            elif tag == "row":
                element.clear()
        return {"links": links, "pictures": pictures}

    def _floating(self, part: str) -> Iterator[tuple[int, int, str]]:
        """Pictures that lie over the sheet, each with the cell of its top left corner."""
        targets = self._relations(part)
        for anchor in self._xml(part):
            row, column = (int(anchor.findtext(f"{{*}}from/{{*}}{name}") or 0) for name in ("row", "col"))
            for picture in anchor.iterfind(".//{*}blip"):
                yield row + 1, column, self._picture(targets.get(picture.get(f"{_RELATION}embed", ""), ""))

    @cached_property
    def _wps_pictures(self) -> dict[str, str]:
        targets, found = self._relations("xl/cellimages.xml"), {}
        for picture in self._xml("xl/cellimages.xml").iterfind(".//{*}pic"):
            about, source = picture.find(".//{*}cNvPr"), picture.find(".//{*}blip")
            if about is not None and source is not None:
                found[about.get("name", "")] = targets.get(source.get(f"{_RELATION}embed", ""), "")
        return found

    @cached_property
    def _cell_pictures(self) -> dict[str, str]:
        """Excel's "Place in Cell": a cell names metadata, that a rich value, that a relation, and that a file."""
        metadata = self._xml("xl/metadata.xml")
        future = [int(block.get("i", 0)) for block in metadata.iterfind("{*}futureMetadata//{*}rvb")]
        values = [value.findtext("{*}v") or "" for value in self._xml("xl/richData/rdrichvalue.xml")]
        targets = self._relations("xl/richData/richValueRel.xml")
        files = [targets.get(each.get(f"{_RELATION}id", ""), "") for each in self._xml("xl/richData/richValueRel.xml")]
        found = {}
        for number, record in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
            try:
                found[str(number)] = files[int(values[future[int(record.get("v", 0))]])]
            except (IndexError, ValueError):  # It is a rich value of another kind.
                continue
        return found

    def _picture(self, name: str) -> str:
        if name in self._names and name not in self.pictures:
            self.pictures[name] = base64.b64encode(self._archive.read(name)).decode()
        return name

    def _xml(self, part: str) -> Element:
        return fromstring(self._archive.read(part)) if part in self._names else Element("missing")

    def _relations(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        return {
            each.get("Id", ""): posixpath.normpath(posixpath.join("/", folder, each.get("Target", ""))).lstrip("/")
            for each in self._xml(f"{folder}/_rels/{name}.rels")
        }


def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


if __name__ == "__main__":
    workbook = _Workbook(sys.stdin.buffer.read())
    sys.stdout.write(json.dumps({"sheets": workbook.sheets(), "pictures": workbook.pictures}))
