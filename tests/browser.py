"""Finds a Chromium for the console's tests. Run as a script, it installs one where it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MISSING = "There is no Chromium on PATH, so the console is not tested in a browser. Install one, or run `make browser`."


def find_chromium():
    """One on PATH, or else Playwright's own."""
    if found := next(filter(None, map(shutil.which, NAMES)), None):
        return found
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


def install():
    if shutil.which("apt-get") and os.geteuid() == 0:
        quietly = {"env": os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, "stdout": subprocess.DEVNULL}
        subprocess.run(["apt-get", "update", "-qq"], **quietly)
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", "chromium"], **quietly)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])


if __name__ == "__main__" and not find_chromium():
    print("Installing Chromium for the console's tests.", flush=True)
    install()
    if not find_chromium():
        print(MISSING, file=sys.stderr)
        sys.exit(1 if os.environ.get("REQUIRE_BROWSER") else 0)
