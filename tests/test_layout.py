import ast
import sys
from graphlib import TopologicalSorter

import pytest

from tests.support.commands import ROOT

SOURCE = {
    ".".join(("drawpoker", *path.relative_to(ROOT).with_suffix("").parts)): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for folder in ("common", "server", "client")
    for path in (ROOT / folder).rglob("*.py")
}


def imports(prefix):
    """Yield the modules that those under `prefix` import, in functions and for typing too."""
    for module, tree in SOURCE.items():
        if f"{module}.".startswith(f"{prefix}."):
            for node in ast.walk(tree):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    for alias in node.names:
                        name = f"{node.module}.{alias.name}"
                        yield name if name in SOURCE else node.module


@pytest.mark.parametrize("folder", ["common", "server", "client"])
def test_a_folder_imports_only_itself_common_and_the_standard_library(folder):
    names = imports(f"drawpoker.{folder}")
    others = {name for name in names if name.split(".")[0] not in sys.stdlib_module_names}
    assert {".".join(name.split(".")[:2]) for name in others} == {
        f"drawpoker.{folder}",
        "drawpoker.common",
    }


@pytest.mark.parametrize("depth", [3, 4], ids=["folders", "files"])
def test_imports_make_no_circle(depth):
    def unit(module):
        return ".".join(module.split(".")[:depth])

    graph = {name: set(map(unit, imports(name))) - {name} for name in set(map(unit, SOURCE))}
    assert set(TopologicalSorter(graph).static_order()) > set(graph)


def test_the_rules_know_no_sockets_and_the_match_no_clock_or_json():
    assert "asyncio" not in imports("drawpoker.common")
    common = [name for name in SOURCE if name.startswith("drawpoker.common.")]
    with_sockets = [name for name in common if "socket" in imports(name)]
    assert with_sockets == ["drawpoker.common.protocol.tcp"]
    assert not set(imports("drawpoker.common.rules")) & {"json", "random", "sys", "time"}
    outside = {"asyncio", "socket", "time", "os", "json", "drawpoker.common.protocol.framing"}
    assert not set(imports("drawpoker.common.match")) & outside


def test_no_private_member_is_reached_from_outside():
    reached = [
        f"{module}: {ast.unparse(node)}"
        for module, tree in SOURCE.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and node.attr[0] == "_" != node.attr[1]
        and ast.unparse(node.value) not in ("self", "cls", "twin", "os")
    ]
    assert reached == []
