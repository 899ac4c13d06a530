"""Checks the structure of the source: the order of the layers, and where unsafe code is allowed."""

import re
from collections import defaultdict

from support import ROOT

SOURCE = ROOT / "src"
LAYERS = re.findall(r"^pub mod (\w+);", (SOURCE / "lib.rs").read_text(), re.MULTILINE)


def read_code(path):
    """Returns the text of `path` without comments."""
    return re.sub(r"//.*", "", path.read_text())


def find_imported_layers(code):
    groups = re.findall(r"\bcrate::\{([^;]*)\};", code)
    grouped_names = [name for group in groups for name in re.findall(r"(?<![\w:])\w+", group)]
    return {name for name in re.findall(r"\bcrate::(\w+)", code) + grouped_names if name in LAYERS}


def test_layers_import_only_lower_layers():
    assert sorted(LAYERS) == sorted(path.name for path in SOURCE.iterdir() if path.is_dir())
    violations = [
        f"{path.relative_to(ROOT)} imports {imported}"
        for index, layer in enumerate(LAYERS)
        for path in (SOURCE / layer).rglob("*.rs")
        for imported in find_imported_layers(read_code(path))
        if imported in LAYERS[:index]
    ]
    assert violations == []


def test_manual_lists_layers_in_order():
    assert re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE) == LAYERS


def test_unsafe_code_is_allowed_file_by_file():
    modules = [
        path for path in SOURCE.rglob("*.rs") if re.search(r"^(pub(\(\w+\))? )?mod \w+;", read_code(path), re.MULTILINE)
    ]
    assert [path for path in modules if "#![allow(unsafe_code" in read_code(path)] == []


def test_public_types_have_unique_names():
    paths_by_name = defaultdict(list)
    for path in SOURCE.rglob("*.rs"):
        for name in re.findall(r"^pub(?:\(\w+\))? (?:struct|enum|trait) (\w+)", read_code(path), re.MULTILINE):
            paths_by_name[name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in paths_by_name.items() if len(paths) > 1} == {}
