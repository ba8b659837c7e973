import pytest

from askonce import AskonceError
from askonce.extras import require


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(AskonceError, match=r'no_such_module.*pip install ".\[learn\]"'):
        require("learn", "json", "no_such_module")
