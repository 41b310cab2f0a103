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
                    home = node.module
                    if node.level:  # the sandbox's warden runs outside the package
                        home = f"{module.rpartition('.')[0]}.{home}"
                    for alias in node.names:
                        name = f"{home}.{alias.name}"
                        yield name if name in SOURCE else home


def homes(prefix):
    """Return the top folders that `prefix` imports from, and any package from outside."""
    others = {name for name in imports(prefix) if name.split(".")[0] not in sys.stdlib_module_names}
    return {".".join(name.split(".")[:2]).removeprefix("drawpoker.") for name in others}


def test_only_a_contest_joins_the_server_and_the_client_and_nothing_needs_a_package():
    assert homes("drawpoker.common") == {"common"}
    assert homes("drawpoker.client") == {"common", "client"}
    assert homes("drawpoker.server") == {"common", "client", "server"}
    server = [name for name in SOURCE if name.startswith("drawpoker.server.")]
    assert {name.split(".")[2] for name in server if "client" in homes(name)} == {"contest"}


def test_one_file_of_the_contest_reads_flags():
    contest = [name for name in SOURCE if name.startswith("drawpoker.server.contest.")]
    with_flags = [name for name in contest if "argparse" in imports(name)]
    assert with_flags == ["drawpoker.server.contest.cli"]


@pytest.mark.parametrize("depth", [3, 4, 5], ids=["folders", "subfolders", "files"])
def test_imports_make_no_circle(depth):
    def unit(module):
        return ".".join(module.split(".")[:depth])

    graph = {name: set(map(unit, imports(name))) - {name} for name in set(map(unit, SOURCE))}
    assert set(TopologicalSorter(graph).static_order()) > set(graph)


def test_the_rules_know_no_sockets_and_the_match_no_clock_or_json():
    common = [name for name in SOURCE if name.startswith("drawpoker.common.")]
    with_a_loop = {name.split(".")[2] for name in common if "asyncio" in imports(name)}
    assert with_a_loop == {"process", "tasks"}
    with_sockets = [name for name in common if "socket" in imports(name)]
    assert sorted(with_sockets) == [
        "drawpoker.common.process.sandbox.warden",
        "drawpoker.common.protocol.tcp",
    ]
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
        and ast.unparse(node.value)
        not in ("self", "super()", "cls", "twin", "os", "sys", "script", "Script")
        and node.attr != "_replace"  # a named tuple's public method
    ]
    assert reached == []
