"""Where a file came from, which decides what its links and pictures refer to."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urljoin

from askonce.entry import Media
from askonce.files.pictures import Pictures


@dataclass(frozen=True, slots=True)
class Surroundings:
    pictures: Pictures = field(default_factory=Pictures)
    address: str = ""  # the file's URL
    folder: Path | None = None  # the one that holds the file, if it was named by its path

    def absolute(self, reference: str) -> str:
        reference = reference.strip().replace(" ", "%20")
        if reference.startswith(("http://", "https://", "data:")):
            return reference
        try:
            return urljoin(self.address or ("https:" if reference.startswith("//") else ""), reference)
        except ValueError:  # such as http://[your-server]/
            return ""

    def picture(self, reference: str) -> Media | None:
        if reference.startswith("data:"):
            return self.pictures.from_data_uri(reference)
        url = self.absolute(reference)
        if url.lower().startswith(("http://", "https://")):
            return self.pictures.from_address(url)
        return self.pictures.from_path(reference, self.folder)
