"""The layers of docs/architecture.md, held against the source and the built libraries."""

import graphlib
import re
import subprocess

from harness import BUILD, ROOT

SOURCES = [*(ROOT / "src").rglob("*.[ch]"), *(ROOT / "daemon").rglob("*.[ch]")]


def folder_of(path):
    parts = path.relative_to(ROOT).parts
    return "/".join(parts[:2]) if parts[0] == "src" else parts[0]


def includes(path):
    for name in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
        places = (ROOT / "src", ROOT / "daemon", path.parent)
        yield from [place / name for place in places if (place / name).exists()][:1]


def layers():
    """Each folder's height, from the manual's table, in which the ground comes last."""
    table = (ROOT / "docs/architecture.md").read_text().split("| Layer |")[1].split("\n\n")[0]
    heights, height = {}, 0
    for row in table.splitlines()[2:]:
        layer, folder = (cell.strip(" `") for cell in row.split("|")[1:3])
        height -= bool(layer)
        heights[folder] = height
    return heights


def test_no_folder_uses_a_higher_layer():
    height = layers()
    assert set(height) == set(map(folder_of, SOURCES))
    upward = [
        f"{path} includes {header}"
        for path in SOURCES
        for header in includes(path)
        if height[folder_of(header)] > height[folder_of(path)]
    ]
    assert upward == []


def symbols(*arguments):
    listing = subprocess.run(["nm", "-j", *arguments], capture_output=True, text=True, check=True)
    return {name for name in listing.stdout.split() if not name.endswith(":")}


def built(pattern):
    """Without what an earlier build has left of files that are gone."""
    plan = (BUILD / "build.ninja").read_text()
    objects = [path for path in BUILD.glob(pattern) if str(path.relative_to(BUILD)) in plan]
    assert objects
    return objects


def test_no_files_of_a_program_call_one_another_in_a_ring():
    for pattern in "beamd.p/*.o", "beamctl.p/*.o", "src/kiosk/*.p/*.o", "src/scene/*.p/*.o":
        objects = built(pattern)
        home = {name: path for path in objects for name in symbols("-g", "--defined-only", path)}
        calls = {path: {home[name] for name in symbols("-u", path) if name in home} for path in objects}
        graphlib.TopologicalSorter(calls).prepare()


def test_the_kiosk_and_the_chips_make_no_system_calls():
    harmless = r"_*(mem|str|v?snprintf|ctype_|stack_chk|assert_fail|cpu_|GLOBAL_OFFSET|getauxval).*|json_.*"
    maths = r"fm(ax|in|od)|l?round|sin(cos)?|cos"
    pure = r"(raybox|tour|player|pose|survey|stage|beam|play|command|screen|text|problem|field)_.*"
    for folder, allowed in ("kiosk", f"{pure}|scene_unload"), ("chips", ""):
        objects = built(f"src/{folder}/*.p/*.o")
        outside = symbols("-u", *objects) - symbols("--defined-only", *objects)
        assert [name for name in outside if not re.fullmatch(f"{harmless}|{maths}|{allowed}", name)] == []
