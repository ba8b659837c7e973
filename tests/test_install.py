"""What a user installs: the wheel, and the dependencies that it declares."""

import ast
import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import distribution, packages_distributions
from importlib.util import find_spec
from pathlib import Path

import pytest
from hatch_build import dependencies
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from web_site import console

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS, LISTS = PYPROJECT["project"]["optional-dependencies"], PYPROJECT["tool"]["hatch"]["metadata"]["hooks"]["custom"]
DECLARED = [Requirement(line) for line in (*LISTS["always"], *LISTS["with-builds"], *EXTRAS["learn"], *EXTRAS["plot"])]
PACKAGES = [ROOT / "retrieval/askonce", ROOT / "bot/askonce_bot"]

HOST = """
import sys

from telegram.ext import Application

from askonce import KnowledgeBase, Settings
from askonce_bot import FaqPlugin

application = Application.builder().token("1:never-sent").build()
with KnowledgeBase("faq.db", Settings(ranker="tfidf")) as kb:
    FaqPlugin(kb, owners=[1]).attach(application)
    kb.add("How do I turn on auto-renew?", "Tick the box.")
    kb.export_file("faq.xlsx")
    assert kb.import_file("faq.xlsx").unchanged == 1
    assert not {"fastapi", "starlette", "uvicorn", "jinja2", "askonce_bot.web"} & sys.modules.keys()
    assert application.handlers and kb.ask("turn off auto-renew").candidates[0].conflict
"""


def test_every_import_is_declared_and_every_dependency_is_imported():
    modules = set()
    for file in (file for package in PACKAGES for file in package.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
                modules |= {name.partition(".")[0] for name in names}
    modules -= {*sys.stdlib_module_names, *(package.name for package in PACKAGES)}
    providers = packages_distributions()
    imported = {canonicalize_name(providers.get(module, [module])[0]) for module in modules}
    for_other_libraries = {"protobuf", "pystemmer", "python-multipart", "sniffio"}
    assert imported | for_other_libraries == {requirement.name for requirement in DECLARED}


@pytest.mark.parametrize(
    ("system", "machine", "python", "is_known_to_lack", "has_model"),
    [
        ("linux", "x86_64", "3.11", False, True),
        ("linux", "aarch64", "3.14", False, True),
        ("linux", "x86_64", "3.15", False, False),
        ("linux", "x86_64", "3.12", True, False),
        ("linux", "armv7l", "3.11", False, False),
        ("darwin", "x86_64", "3.13", False, True),
        ("darwin", "x86_64", "3.14", False, False),
        ("darwin", "arm64", "3.14", False, True),
        ("win32", "AMD64", "3.12", False, True),
        ("win32", "ARM64", "3.12", False, False),
    ],
)
def test_a_system_needs_only_what_has_builds_for_it(system, machine, python, is_known_to_lack, has_model):
    environment = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    listed = map(Requirement, dependencies(LISTS, is_known_to_lack=is_known_to_lack))
    needed = {each.name for each in listed if not each.marker or each.marker.evaluate(environment)}
    assert {"onnxruntime", "opencc"} <= needed if has_model else not {"onnxruntime", "opencc"} & needed
    assert ("opencc-python-reimplemented" in needed) != has_model


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_and_the_notices(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    files = {file.relative_to(package.parent) for package in PACKAGES for file in package.rglob("*") if file.is_file()}
    expected = {file.as_posix() for file in files if "__pycache__" not in file.parts}
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert {Path(name).name for name in names if "/licenses/" in name} == {"LICENSE", "NOTICE"}


def link_dependencies(lines, site, extras=()):
    """Lends the new environment what pip would install, and nothing else. It takes no time and no network."""
    for needed in map(Requirement, lines):
        if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            found = distribution(needed.name)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                if not (site / top).exists():
                    (site / top).symlink_to(found.locate_file(top))
            link_dependencies(found.requires or (), site, needed.extras)


def test_the_wheel_works_with_only_its_own_dependencies(wheel, tmp_path):
    def run(*command, **options):
        environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "ASKONCE_DB", "ASKONCE_CONFIG")}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    python, askonce = home / "bin/python", home / "bin/askonce"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", "--no-compile", wheel)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    link_dependencies(dependencies(LISTS, is_known_to_lack=False), site)

    (tmp_path / "bot.py").write_text(HOST)
    run(python, "bot.py")
    assert "password" in run(askonce, "demo", "--ranker", "tfidf", input="cant remember my pasword\n")
    (tmp_path / "words.yaml").write_text("ranker: tfidf\n")
    with console(tmp_path, "--demo", command=askonce, ASKONCE_CONFIG="words.yaml") as owner:
        assert "reset my password" in owner.get("/").text and owner.get("/static/base.css").is_success
    result = json.loads(run(askonce, "ask", "自动续费怎么开", "--json", "--explain"))
    assert result["ranker"] == ("hybrid" if find_spec("onnxruntime") else "tfidf")
