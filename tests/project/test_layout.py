"""What keeps the source easy to find one's way in. `make lint` checks the layers."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[2]


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("dominosim", "dominosim_agents", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) > 50  # it raises at a circle


def test_each_class_name_has_one_meaning():
    homes = defaultdict(list)
    for file in (*ROOT.glob("dominosim/**/*.py"), *ROOT.glob("agents/**/*.py")):
        for node in ast.parse(file.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(file.name)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
