"""`beamctl import` of the hex pair and animation.c, and how it replaces a pair."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess

import pytest
from art import COLOURS, FRAMES, frame_ms, numbers, write_pair
from harness import BEAMCTL, BUILD, VECTORS, beamctl, checksum

CHARACTERS = ",.'@$->&+#=;*%"
CAT_COLOURS = list(bytes.fromhex("013f003e3b3630383c0c0b172a3a"))
CELLS = [byte % 14 for byte in random.Random(1).randbytes(2 * 4096)]
ROM = CELLS, CAT_COLOURS + [0, 0]


def rom(folder):
    return numbers(folder / FRAMES), numbers(folder / COLOURS)


def c_source(cells, order=None):
    text = "".join(CHARACTERS[cell] for cell in cells)
    rows = [f'"{text[at : at + 64]}"' for at in range(0, len(text), 64)]
    frames = [",\n".join(rows[at : at + 64]) for at in range(0, len(rows), 64)]
    source = "/* Ours,\n * not the cat. */\n#ifndef ART_H\n#define ART_H\n"
    source += "".join(f"const char * frame{n}[] = {{\n{f}}};\n" for n, f in enumerate(frames))
    if order:
        source += f"const char ** frames[] = {{{', '.join(f'frame{n}' for n in order)}, NULL}};\n"
    return source + "#endif\n"


@pytest.fixture
def pair(tmp_path):
    return write_pair(tmp_path / "in", CELLS, CAT_COLOURS)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new" / "out"


def test_the_stock_pair_and_source_give_the_same_rom_back(tmp_path, out):
    generated = (BUILD / "src/art/stock/stock_rom.c").read_text().split("};")[0]
    cells = list(map(int, re.findall(r"\d+", generated)))
    (tmp_path / "animation.c").write_text(c_source(cells, range(12)))
    for source in write_pair(tmp_path / "cat", cells, CAT_COLOURS), tmp_path / "animation.c":
        beamctl("import", source, "-o", out)
        assert checksum(bytes(numbers(out / FRAMES))) == "a2adacb1"
        assert (numbers(out / COLOURS), frame_ms(out)) == (ROM[1], 90)
        shutil.rmtree(out)


def test_the_build_takes_the_cat_from_a_source_file_too(tmp_path):
    (tmp_path / "animation.c").write_text(c_source(CELLS))
    command = [BUILD / "src/art/stock/generate", tmp_path / "animation.c"]
    generated = subprocess.check_output(command, text=True).split("};")[0]
    assert list(map(int, re.findall(r"\d+", generated))) == CELLS


@pytest.mark.parametrize("names", [[FRAMES, COLOURS], [COLOURS, FRAMES], [FRAMES], [COLOURS], ["."]])
def test_ways_to_name_a_pair(pair, out, names):
    beamctl("import", *names, "-o", out, cwd=pair)
    assert rom(out) == ROM


def test_a_pair_under_other_names(pair, out):
    (pair / FRAMES).rename(pair / "b.HEX")
    (pair / COLOURS).rename(pair / "a.hex")
    beamctl("import", "a.hex", "b.HEX", "-o", out, cwd=pair)
    assert rom(out) == ROM
    assert "half of a pair" in beamctl("import", pair / "a.hex", "-o", out, status=1).stderr


def test_an_import_can_be_retimed_in_place_and_keeps_its_time(pair, out):
    beamctl("import", pair, "-o", pair, "--frame-ms", 250)
    beamctl("import", pair, "-o", out)
    assert (rom(out), frame_ms(out)) == (ROM, 250)


@pytest.mark.parametrize("order", [[1, 0, 1], None])
def test_a_sources_list_gives_the_order(tmp_path, out, order):
    (tmp_path / "a.c").write_text(c_source(CELLS, order))
    beamctl("import", tmp_path / "a.c", "-o", out)
    assert rom(out)[0] == [cell for n in order or [0, 1] for cell in CELLS[n * 4096 :][:4096]]


def renamed(first, second, more=""):
    return c_source(CELLS).replace("frame0", first).replace("frame1", second) + more


def nested():
    text = c_source(CELLS).replace("frame0[] = {", "art[][64] = {{")
    return text.replace("};\nconst char * frame1[] = {", "}, {").replace("};", "}};")


C_SOURCES = {
    "suffixes": (renamed("frame0_3", "frame1_3", "char **frames_3[] = {frame1_3, frame0_3, 0};"), [1, 0]),
    "words": (renamed("up", "down", "char **loop[3] = {down, up, down};"), [1, 0, 1]),
    "no list": (renamed("up", "down"), [0, 1]),
    "numbers": (renamed("cat10", "cat9"), [1, 0]),
    "list first": ("extern char *a[], *b[]; char **l[] = {b, a, nullptr};\n" + renamed("a", "b"), [1, 0]),
    "casts": (renamed("a", "b", "void *l[] = {(const char **)b, &a[0], (void *)0};"), [1, 0]),
    "two lists": (renamed("a", "b", "char **l[] = {a}; char **frames[] = {b};"), [1]),
    "sizes": (renamed("a", "b").replace("* a[]", "a[ROWS][65]").replace('"};', '", NULL,};'), [0, 1]),
    "other code": (renamed("a", "b", """char *s[] = {"hi"}; int main() { putchar('"'); }"""), [0, 1]),
    "a function": (renamed("a", "b", "char **l[] = {b, a}; void f(void) { a[0] = 0; }"), [1, 0]),
    "nested": (nested(), [0, 1]),
    "structures": (renamed("a", "b", "struct step l[] = {{b, 90}, {.rows = a}, {b, 90}};"), [1, 0, 1]),
    "in a structure": (renamed("a", "b", 'struct film l = {"cat", 2, {b, a}};'), [1, 0]),
    "indices": (renamed("a", "b", "char **l[] = {[0] = &b[0], [1] = &a[0], b};"), [1, 0, 1]),
    "c++": (renamed("a", "b", "namespace cat { char **l[]{b, a}; }"), [1, 0]),
    "an escape": (renamed("a", "b", r"""char **l[] = {b, a}, quote = '\"';"""), [1, 0]),
}


@pytest.mark.parametrize("case", C_SOURCES)
def test_a_sources_arrays_may_have_any_name_and_form(tmp_path, out, case):
    text, order = C_SOURCES[case]
    (tmp_path / "a.c").write_text(text)
    said = beamctl("import", tmp_path / "a.c", "-o", out).stdout
    assert ("Found no array" in said) == (case in ("no list", "numbers", "sizes", "other code", "nested"))
    assert rom(out)[0] == [cell for n in order for cell in CELLS[n * 4096 :][:4096]]


def words(cells, form="{:x}", between=" "):
    return between.join(map(form.format, cells))


HEX_FILES = {
    "objcopy": "@00000000\r\n" + words(CELLS, "{:02X}"),
    "out of order": f"@1000 {words(CELLS[4096:])}\n@0\n{words(CELLS[:4096])}",
    "every address": "\n".join(f"@{at:x} {cell:x}" for at, cell in enumerate(CELLS)),
    "overwritten": words(CELLS) + " @7 f e @1FFF d",
    "sparse": "@5 1 2 3 /* gap */ @1002 4",
    "stops early": "@0 " + words(CELLS[:4100]),
    "sparse and overwritten": "@1008 1 " + ("@0 " + words(CELLS[:3000]) + " ") * 2,
    "unknowns": "x X z Z 0x " + words(CELLS[5:]),
    "underscores": words(CELLS, "0000_000{:x}_", "\t\f"),
    "no spaces": words(CELLS[:4096], between="/**/") + "@1000/**/" + words(CELLS[4096:], between="//\n"),
}


@pytest.mark.skipif(not shutil.which("iverilog"), reason="needs iverilog")
@pytest.mark.parametrize("case", HEX_FILES)
def test_a_hex_file_reads_as_icarus_loads_it(pair, out, case):
    (pair / FRAMES).write_text(HEX_FILES[case] + "\n")
    (pair / "bench.v").write_text(
        f"""module bench;
            reg [3:0] cells[0:8191];
            integer i;
            initial begin
                $readmemh("{FRAMES}", cells);
                for (i = 0; i < 8192; i = i + 1) $write("%h", cells[i]);
            end
        endmodule"""
    )
    subprocess.run(["iverilog", "bench.v"], cwd=pair, check=True)
    loaded = subprocess.check_output(["vvp", "a.out"], cwd=pair, text=True)[-8192:]
    said = beamctl("import", pair, "-o", out).stdout
    assert words(rom(out)[0], between="") == re.sub("[xz]", "0", loaded)
    assert ("took those as 0" in said) == ("x" in loaded)


def test_a_pair_that_the_first_release_stored_is_written_again_byte_for_byte(out):
    beamctl("import", VECTORS / "art/format-1", "-o", out)
    for name in FRAMES, COLOURS:
        assert (out / name).read_bytes() == (VECTORS / "art/format-1" / name).read_bytes()


EDITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "upper case": str.upper,
    "blank lines and spaces": lambda text: text.replace("\n", " \t\n\n  "),
    "comments": lambda text: text.replace("\n", ' // Frame 7 "é"\n/* 5 "} */'),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("edit", EDITS)
def test_edited_files_read_like_clean_ones(pair, out, edit):
    (pair / "a.c").write_text(c_source(CELLS, [0, 1]).split("*/\n")[1])
    for path in pair.iterdir():
        path.write_bytes(EDITS[edit](path.read_text()).encode())
    for source in pair, pair / "a.c":
        beamctl("import", source, "-o", out)
        assert rom(out) == ROM


@pytest.mark.parametrize(
    "name, line, replacement, message",
    [
        (FRAMES, 10, "g\n", ":10: 'g' is not a colour's index"),
        (FRAMES, 10, "10\n", ":10: '10' is not a colour's index, which is 0 to f"),
        (FRAMES, 10, "\x1b\n", ":10: '?' is not"),
        (FRAMES, 10, "", ":4097: the frame that ends here has 4095 cells"),
        (FRAMES, 10, "1 1\n", ":4098: the frame that ends here has 4097 cells"),
        (FRAMES, 8194, "", ":8193: the file ends after 4095 of the 4096 cells of frame 1"),
        (FRAMES, 10, "/* 1\n", ":10: this comment has no closing"),
        (FRAMES, 1, "// beamd-format: 2\n", ":1: this beamd reads format 1, not '2'; upgrade"),
        (FRAMES, 1, "// beamd-frame-ms: 0\n", ":1: beamd-frame-ms must be 14 to 60000"),
        (COLOURS, 3, "40\n", ":3: '40' is not a colour, which is 0 to 3f"),
        (COLOURS, 3, "1 2 3 4\n", ":15: more than 16 colours"),
        ("a.c", 7, '",,",\n', ":7: this row has 2 characters"),
        ("a.c", 7, '",x' + "," * 62 + '",\n', ":7: cell 2 is 'x'"),
        ("a.c", 7, '",,\n', ":7: this string has no closing quote"),
        ("a.c", 7, '"' + "," * 64 + '"\n', ":8: expected a comma"),
        ("a.c", 7, "", ":68: frame0 has 63 rows"),
        ("a.c", 70, "char *frame0[] = {\n", ":70: frame0 is defined twice"),
        ("a.c", 71, '"",\n', ":72: this row is not in an array of 64 such rows"),
        ("a.c", 135, "char **a[] = {frame0}; char **b[] = {frame1};", ":135: both a and b list frames"),
        (FRAMES, 10, "@100001\n", ":10: '@100001' is not an address within 256 frames"),
        (COLOURS, 3, "@1x\n", ":3: '@1x' is not an address"),
        ("a.c", 135, "char **frames[] = {frame2};\n", ":135: 'frame2' is not a frame defined"),
        ("a.c", 135, "char **l[] = {[1] = frame0, [0] = frame1};", ":135: [1] is out of turn"),
    ],
)
def test_a_malformed_file_names_the_line(pair, out, name, line, replacement, message):
    (pair / "a.c").write_text(c_source(CELLS))
    lines = (pair / name).read_text().splitlines(keepends=True)
    lines[line - 1] = replacement
    (pair / name).write_text("".join(lines), newline="\r\n")
    assert name + message in beamctl("import", pair / name, "-o", out, status=1).stderr
    assert not out.exists()


@pytest.mark.parametrize(
    "piece, times, message",
    [
        (b"0\n", 256 * 4096 + 1, ":1048577: more than 256 frames"),
        (b" ", 16 * 2**20 + 1, "limit of 16 MiB"),
        ("0\n".encode("utf-16"), 1, "save it as UTF-8"),
        (b"", 0, "ends after 0 of"),
    ],
    ids=["frames", "bytes", "utf-16", "empty"],
)
def test_refusals(pair, out, piece, times, message):
    (pair / FRAMES).write_bytes(piece * times)
    assert message in beamctl("import", pair, "-o", out, status=1).stderr


@pytest.mark.skipif(not shutil.which("iverilog"), reason="needs iverilog")
def test_a_verilog_simulator_loads_the_pair(pair, out):
    beamctl("import", pair, "-o", out, "--frames", 12)
    (out / "bench.v").write_text(
        f"""module bench;
            reg [3:0] cells[0:49151];
            reg [5:0] colours[0:15];
            integer i;
            initial begin
                $readmemh("{FRAMES}", cells);
                $readmemh("{COLOURS}", colours);
                for (i = 0; i < 49152; i = i + 1) $write("%h", colours[cells[i]]);
            end
        endmodule"""
    )
    subprocess.run(["iverilog", "bench.v"], cwd=out, check=True)
    shown = subprocess.check_output(["vvp", "a.out"], cwd=out, stderr=subprocess.STDOUT, text=True)
    assert shown == bytes(CAT_COLOURS[c] for c in CELLS[:4096] * 6 + CELLS[4096:] * 6).hex()


OLD = [1] * 4096, [0x15] * 16


def test_a_write_that_fails_leaves_the_folder_as_it_was(pair, out):
    write_pair(out, *OLD)
    before = {path.name: path.read_bytes() for path in out.iterdir()}

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    done = beamctl("import", pair, "-o", out, status=1, preexec_fn=limit_file_size)
    assert "File too large" in done.stderr
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_a_fault_at_any_step_leaves_the_old_animation_or_the_new(pair, out, tmp_path, fault):
    """Every change to the folder but the removal comes with an fsync or a rename."""
    outcomes = []
    for call, number in [("fsync", n) for n in range(1, 7)] + [("renameat", n) for n in range(1, 5)]:
        shutil.rmtree(out, ignore_errors=True)
        write_pair(out, *OLD)
        (out / "notes.txt").write_text("mine")
        strace = ["strace", "-o", "/dev/null", "-e", f"inject=/^{call}2?$:{fault}:when={number}"]
        done = subprocess.run([*strace, BEAMCTL, "import", pair, "-o", out], capture_output=True)
        assert done.returncode in (1, -signal.SIGKILL), done.stderr

        assert not (out / COLOURS).exists() or rom(out) in (OLD, ROM)
        beamctl("import", out, "-o", tmp_path / "seen")
        outcomes.append([OLD, ROM].index(rom(tmp_path / "seen")))

        beamctl("import", pair, "-o", out)
        assert rom(out) == ROM
        assert set(os.listdir(out)) == {COLOURS, FRAMES, "notes.txt"}
    assert outcomes == [0, 0, 0, 1, 1, 1] + [0, 0, 1, 1]


def test_imports_at_the_same_time_do_not_mix(pair, out, tmp_path):
    sources = [pair, write_pair(tmp_path / "other", *OLD)] * 3
    running = [subprocess.Popen([BEAMCTL, "import", source, "-o", out]) for source in sources]
    assert [process.wait() for process in running] == [0] * 6
    assert rom(out) in (OLD, ROM)


def test_it_says_how_to_play_the_result_or_why_it_cannot_be(pair, tmp_path):
    said = beamctl("import", pair, "-o", "art/walk/", cwd=tmp_path).stdout
    assert f"beamd --scene walk --set animations.folder='{tmp_path}/art'" in said
    for name in "my art", "Raybox":
        assert "rename the folder" in beamctl("import", pair, "-o", tmp_path / name).stdout
