"""Works out askonce's dependencies from the lists in pyproject.toml.

The model's runtime has no build for some systems, and there askonce must still install. A marker cannot tell musl from
glibc, nor one macOS from another, so for those the machine that builds the wheel decides.
"""

import platform
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags

_HAS_BUILDS = (
    "python_version < '3.15' and platform_machine in 'x86_64 AMD64 aarch64 arm64'"
    " and (python_version < '3.14' or sys_platform != 'darwin' or platform_machine == 'arm64')"
)
_LACKS_BUILDS = (
    "python_version >= '3.15' or platform_machine not in 'x86_64 AMD64 aarch64 arm64'"
    " or (python_version >= '3.14' and sys_platform == 'darwin' and platform_machine != 'arm64')"
)


def dependencies(lists: Mapping[str, Sequence[str]], *, is_known_to_lack: bool) -> list[str]:
    if is_known_to_lack:
        return [*lists["always"], *lists["without-builds"]]
    return [
        *lists["always"],
        *(f"{line}; {_HAS_BUILDS}" for line in lists["with-builds"]),
        *(f"{line}; {_LACKS_BUILDS}" for line in lists["without-builds"]),
    ]


def _this_machine_lacks_builds() -> bool:
    macos = platform.mac_ver()[0]
    is_old_mac = bool(macos) and int(macos.partition(".")[0]) < 14
    return any(tag.startswith("musllinux") for tag in platform_tags()) or (is_old_mac and sys.version_info >= (3, 14))


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["dependencies"] = dependencies(self.config, is_known_to_lack=_this_machine_lacks_builds())
