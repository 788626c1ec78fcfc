import math

import pytest
from fronts import ask

from hornbook import HornbookError, Prolog


def picture(goal, text=""):
    return ask(goal, text).binding.get("picture")


def value(goal):
    return Prolog().once(goal)["X"]


def test_graphviz_text_is_passed_on():
    assert picture('X = neato("graph { a -- b }")') == {
        "type": "graphviz",
        "source": "graph { a -- b }",
        "engine": "neato",
    }


def test_a_graph_term_becomes_dot_with_its_labels_kept_as_text():
    source = picture("""X = digraph([rankdir='LR', edge(a->f(1), [label='"]; x']), b->c->d])""")
    assert source["source"].split("\n")[1:-1] == [
        '  "rankdir"="LR";',
        '  "a" -> "f(1)" ["label"="\\"]; x"];',
        '  "b" -> "c" -> "d";',
    ]


def test_ordinary_data_is_drawn_only_on_request():
    assert picture("X = graph([a-b])") is None
    assert picture("X = [[1,a],[2,b]]") is None
    assert '"a" -- "b"' in picture("X = graph([a-b])", ":- use_rendering(graphviz).")["source"]
    table = picture("X = [[1,a],[2,b]]", ":- use_rendering(table, [header([n, name])]).")
    assert (table["columns"], table["rows"]) == (["n", "name"], [[1, "a"], [2, "b"]])


def test_the_usual_guard_around_use_rendering_succeeds():
    assert ask("yes", ":- if(current_predicate(use_rendering/1)). yes. :- endif.").status == "true"


def test_a_c3_dict_keeps_its_own_xs_marks_and_second_axis():
    chart = picture(
        """X = c3{data: _{xs: _{a: x1, b: x2}, types: _{b: scatter}, axes: _{b: y2},
                          columns: [[x1, 1, 2], [a, 3, 4], [x2, 5], [b, 6]]},
                  axis: _{y2: _{label: rate}}}"""
    )
    assert chart["series"] == [
        {"name": "a", "mark": "line", "x": [1, 2], "y": [3, 4], "axis": "y"},
        {"name": "b", "mark": "scatter", "x": [5], "y": [6], "axis": "y2"},
    ]
    assert chart["y2"] == {"label": "rate"}


@pytest.mark.parametrize(
    "term", ["c3{data: 1}", "c3{data: _{rows: [_|_]}}", "digraph(_)", "dot(a)"]
)
def test_a_malformed_picture_is_shown_as_text(term):
    assert picture(f"X = {term}") is None


def test_argbar_has_a_category_for_each_value():
    chart = picture("argbar([[a]-3, []-1], X)")
    assert (chart["series"][0]["x"], chart["series"][0]["y"]) == (["[a]", "[]"], [3, 1])
    assert chart["rotated"]
    assert chart["x"]["category"]


def test_a_sampled_list_offers_its_histogram():
    binding = ask("mc_sample_arg_raw(u(X), 50, X, L)", "u(X):uniform_dens(X, 0, 1).").binding
    assert sum(binding["histogram"]["series"][0]["y"]) == 50


def test_cplint_r_draws_at_once():
    reply = ask("bar_r(0.25)", ":- use_module(library(cplint_r)).")
    assert reply.of("chart")[0]["series"][0]["y"] == [0.25, 0.75]


@pytest.mark.parametrize(
    "samples", ["[0, 1, 1, 4]", "[0-1, 1-2, 4-1]", "[[0]-1, [1]-2, []-9, [4]-1]"]
)
def test_a_histogram_has_cplints_columns(samples):
    goal = f"histogram({samples}, _C, [min(0), max(4), nbins(2)]), X = _C.data.columns"
    assert value(goal) == [["x", 1.0, 3.0], ["freq", 3, 1]]


def test_densities_share_their_bins_and_lose_no_sample():
    x, before, after = value("densities([1, 2.5], [3-0.5, 13-1.5], _C), X = _C.data.columns")
    assert (len(x), x[1]) == (41, pytest.approx(1 + 13 / 80))
    assert (before[0], sum(before[1:]), after[0], sum(after[1:])) == ("pre", 2, "post", 2)


@pytest.mark.parametrize("options", ["[]", "[nbins(7)]", "[min(-3.3)]", "[min(-9), max(2000)]"])
@pytest.mark.parametrize("sample", ["I", "float(I)", "10 * I + 3", "I / 100.0", "I * 0.1 - 2"])
def test_evenly_spread_values_on_a_grid_show_no_peak(sample, options):
    goal = f"findall(V, (between(0, 100, I), between(1, 2, _), V is {sample}), _L)"
    _, (_, *totals) = value(f"{goal}, histogram(_L, _C, {options}), X = _C.data.columns")
    inner = [total for total in totals if total][1:-1]
    assert len(set(inner)) <= 1
    assert sum(totals) == 202
    assert len(totals) <= 40


def test_a_few_whole_numbers_get_a_bar_each():
    assert value("histogram([1, 2, 2, 4], _C), X = _C.data.columns") == [
        ["x", 1, 2, 3, 4],
        ["freq", 1, 2, 0, 1],
    ]


@pytest.mark.parametrize(
    ("data", "mark"),
    [
        ("columns: [[a, 1, 2], [b, 4]], type: pie", "pie"),
        ("rows: [[a, b], [3, 4]], type: donut", "donut"),
        ("x: name, rows: [name-n, a-3, b-4], type: pie", "pie"),
    ],
)
def test_a_pie_has_a_slice_for_each_column_or_label(data, mark):
    [pie] = picture(f"X = c3{{data: _{{{data}}}}}")["series"]
    assert (pie["mark"], pie["x"], pie["y"]) == (mark, ["a", "b"], [3, 4])


def test_a_negative_slice_makes_bars():
    chart = picture("X = c3{data: _{columns: [[a, -1], [b, 4]], type: pie}}")
    assert [each["mark"] for each in chart["series"]] == ["bar", "bar"]


def test_groups_are_stacks():
    chart = picture("X = c3{data: _{columns: [[a,1], [b,2], [c,3]], groups: [[a,c]], type: bar}}")
    assert [each.get("stack") for each in chart["series"]] == [0, None, 0]


def test_equal_samples_still_make_a_histogram():
    assert sum(value("histogram([2, 2], _C), X = _C.data.columns")[1][1:]) == 2


def test_a_grid_counts_the_points_on_its_far_edges():
    grid = value("density2d([[0,0]-1, [2,2]-3], X, [nbins(2)])")
    assert [[weight for _, weight in row] for row in grid] == [[1, 0], [0, 3]]


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("average([1, 2, 6], X)", 3),
        ("average([1-3, 5-1], X)", 2),
        ("average([[1, 2]-1, [3, 6]-1], X)", [2, 4]),
        ("variance([1-30, 5-10], X)", 3),
        ("std_dev([[1, 2], [3, 6]], _, X)", [1, 2]),
        ("beta([0.5, 0.5], X)", math.pi),
        ("bin(2, [0-1, 1-2, 2-4], 0, 1, _B), pairs_values(_B, X)", [1, 2]),
        ("foldl(agg_val, [a-1, b-2], 0, _S), X is _S", 3),
        ("to_pair([1]-2, _P), key_pair(_P, _K), value_pair(_P, _V), X = [_K, _V]", [1, 2]),
    ],
)
def test_summaries_of_samples(goal, expected):
    assert value(goal) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("histogram([], X)", "no sampled numbers"),
        ("histogram([a], X)", "number"),
        ("histogram([1], X, [nbins(0)])", "nbins"),
        ("average([[1], [1, 2]], X)", "one length"),
        ("histogram([1.0e308, -1.0e308], X)", "too wide"),
        ("render(a)", "draws"),
    ],
)
def test_bad_samples_get_a_message(goal, words):
    with pytest.raises(HornbookError, match=words):
        value(goal)
