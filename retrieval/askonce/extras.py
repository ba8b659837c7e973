"""Checks for what is installed on request. They run before the long work, and import nothing heavy."""

from importlib.util import find_spec
from pathlib import Path

from askonce.errors import AskonceError

_CHART_FORMATS = (".png", ".svg", ".pdf")


def require(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise AskonceError(f'This needs {module}. In askonce\'s folder, run: pip install ".[{extra}]"')


def check_chart_path(path: Path) -> None:
    require("plot", "matplotlib")
    if path.suffix.lower() not in _CHART_FORMATS:
        raise AskonceError(f"A chart cannot be saved as {path.name}. End the name with {', '.join(_CHART_FORMATS)}.")
    check_folder(path)


def check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise AskonceError(f"There is no folder {path.parent}. Create it, or choose another.")
