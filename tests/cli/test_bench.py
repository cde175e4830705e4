import json

import pytest
from harness import VECTORS, beamctl


def test_json_has_each_figure_for_a_file_saved_on_windows(tmp_path):
    rows = (VECTORS / "raybox-frames.tsv").read_text().upper().splitlines()[:4]
    views = tmp_path / "views.tsv"
    views.write_bytes(b"\xef\xbb\xbf" + " \r\n\r\n".join(rows).encode())
    figures = json.loads(beamctl("bench", "--json", "--views", views).stdout)
    assert figures["views"] == 3
    for name in ("memset_us", "raybox_us", "silicon_us", "nyancat_us"):
        assert figures[name] > 0
    assert figures["raybox_ratio"] == pytest.approx(
        figures["raybox_us"] / figures["memset_us"], rel=1e-3
    )


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no views"),
        ("pov\n2e005400b869d1622e00\t64\t0\t0\t0\n", "views.tsv:2"),
        ("2e005400b869d1622e00\t1\n", "views.tsv:1"),
        ("2e005400b869d1622e00\t1\t1\t0\t0\n" * 100_001, "more than 100000"),
    ],
    ids=["empty", "range", "short", "long"],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "views.tsv").write_text(text)
    assert message in beamctl("bench", "--views", tmp_path / "views.tsv", status=1).stderr
