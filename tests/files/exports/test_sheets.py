import networkx
import numpy as np
import pandas
import pytest
from skimage import graph, measure

import mshi_desktop as mshi
from mshi_desktop.files.exports import Subject


def test_pandas_reads_the_measurements(save, annotated, awkward):
    path = save("csv", annotated)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfobject,category,name,note,area_um2,")
    table = pandas.read_csv(path)
    expected = measure.regionprops_table(
        awkward, annotated.image.pixels, ("label", "area", "intensity_mean"), spacing=(0.25, 0.5)
    )
    np.testing.assert_allclose(table[["object", "area_um2", "mean"]].T, list(expected.values()))
    assert table.category[:2].tolist() == ["'=1+1", "<b>Zellkern äö 核</b>"]
    assert (table.name[0], table.note[0]) == ("'@SUM(A1)", 'two\nlines, "quoted" & $x$ 🙂')


def test_headings_stay_text_and_apart_and_negative_values_stay_numbers(save, target):
    pixels = np.dstack([-target.astype(np.int16), target])
    image = mshi.Image.from_array(pixels, channel_names=("=x", "=x"))
    table = pandas.read_csv(save("csv", Subject.of(mshi.segment(image))))
    assert sorted(table["'=x_mean"]) == [-220, -180, -120, -40]
    assert sorted(table["channel_2_mean"]) == [40, 120, 180, 220]


def test_classes_have_a_row_each_and_their_parts_say_which_they_are(save, target):
    subject = Subject.of(mshi.segment(target, "threshold", intervals="above 150"))
    parts = pandas.read_csv(save("csv", subject))
    assert sorted(parts[parts.category == "class 2"]["mean"]) == [180, 220]
    classes = pandas.read_csv(save("csv", subject.about("classes")))
    assert classes[["class", "area_px"]].values.tolist() == [[1, 4000], [2, 800]]


def test_the_curve_runs_from_the_input_to_one_region(save, photograph):
    result = mshi.segment(photograph)
    table = pandas.read_csv(save("curve", Subject.of(result)))
    steps, merges = (table[table.stage == stage] for stage in ("step", "merge"))
    assert steps.entropy_bits.tolist() == pytest.approx([step.entropy for step in result.steps])
    assert steps.ned_bits.iloc[-1] == pytest.approx(result.steps[-1].quantities["ned"])
    assert merges.regions.tolist() == list(range(result.cut(detail=1).max(), 0, -1))
    assert merges.entropy_bits.iloc[-1] == pytest.approx(0, abs=1e-9)


def test_networkx_reads_the_graph_that_scikit_image_finds(save, photograph, annotated):
    result = mshi.segment(photograph)
    read = networkx.read_graphml(save("graph", Subject.of(result)), node_type=int)
    assert set(map(frozenset, read.edges)) == set(map(frozenset, graph.RAG(result.labels).edges))
    assert read.nodes[1]["area_px"] == (result.labels == 1).sum()
    read = networkx.read_graphml(save("graph", annotated), node_type=int)
    assert list(read.edges) == [(9, 300)]
    assert read.nodes[5]["name"] == "<script>alert(1)</script>"
