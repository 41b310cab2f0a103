import ast
import sys

import pytest

from tests.support.commands import ROOT


def imports(paths):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", ["common", "server", "client"])
def test_a_folder_imports_only_itself_common_and_the_standard_library(folder):
    names = imports((ROOT / folder).rglob("*.py"))
    others = {name for name in names if name.split(".")[0] not in sys.stdlib_module_names}
    assert {".".join(name.split(".")[:2]) for name in others} == {
        f"drawpoker.{folder}",
        "drawpoker.common",
    }


def test_the_rules_know_no_sockets_and_the_match_no_clock():
    def modules(*paths):
        return {name.split(".")[0] for name in imports(paths)}

    assert not modules(*(ROOT / "common").glob("*.py")) & {"asyncio", "socket", "random"}
    assert not modules(ROOT / "server/match.py") & {"asyncio", "socket", "time", "os"}
