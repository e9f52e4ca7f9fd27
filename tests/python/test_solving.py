import pickle
import re
import subprocess
import sys
import xml.etree.ElementTree as xml

import numpy as np
import pytest

import reference
import tightrope as tr


def comparable(value):
    """As JSON would hold it, less the times."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items() if key != "seconds"}
    if isinstance(value, (list, np.ndarray)):
        return [comparable(item) for item in value]
    return value


def drawn(result):
    return xml.fromstring(result._repr_html_().replace("<br>", "<br/>"))


@pytest.mark.parametrize("seed", range(20))
def test_values_match_enumeration_and_linear_programming(seed):
    random = np.random.default_rng(seed)
    states, edges = 2 + seed % 2, random.permuted(reference.clique(5), axis=1)
    unaries, tables = random.normal(size=(5, states)), random.normal(size=(10, states, states))
    tables[::4, 0, 1] = -np.inf
    answer = tr.solve(tr.pairwise(unaries, edges, tables))
    best = reference.best_score(unaries, edges, tables)
    assert answer.exact.value == pytest.approx(best)
    assert reference.score(unaries, edges, tables, answer.exact.assignment) == pytest.approx(best)
    assert answer.relaxed.value == pytest.approx(reference.relaxed_score(unaries, edges, tables))
    assert answer.relaxed.marginals.sum(axis=1) == pytest.approx(np.ones(5))


@pytest.mark.parametrize(
    "options, flags",
    [
        ({}, ""),
        ({"only": "relaxed", "tighten": True}, "--only relaxed --tighten"),
        ({"only": "exact", "best": 3}, "--only exact --best 3"),
        ({"clamp": {0: 0}, "forbid": [("x1", "1")]}, "--clamp 0=0 --forbid x1=1"),
        ({"forbid": [(0, 0), (0, 1)], "explain": True}, "--forbid 0=0 --forbid 0=1 --explain"),
        ({"persistency": True, "probabilities": True}, "--persistency --probabilities"),
        ({"explain": True, "state_costs": True}, "--explain --state-costs"),
        ({"rounding": "independent", "seed": 4}, "--rounding independent --seed 4"),
        ({"relaxed_solver": "glpk", "stages": True}, "--relaxed-solver glpk --stages"),
    ],
)
def test_the_answer_is_that_of_the_command_line(triangle, command_line, tmp_path, options, flags):
    triangle.add_factor([triangle.add_variable(3)], [1, 3, 2])
    path = tmp_path / "model.uai"
    tr.write_model(path, triangle)
    answer = tr.solve(tr.read_model(path), **options)
    assert comparable(answer) == comparable(command_line("solve", path, *flags.split()))
    assert drawn(answer).find(".//b").text == repr(answer).splitlines()[0]


def test_evidence_in_a_call_leaves_the_graph_alone(triangle):
    assert tr.solve(triangle, clamp={0: 0}).tight
    assert triangle.ruled_out == [] and not tr.solve(triangle).tight


@pytest.mark.parametrize("graph", [tr.FactorGraph(), tr.pairwise(np.zeros((0, 3)), [], [])])
def test_an_empty_graph(graph):
    answer = tr.solve(graph, persistency=True, probabilities=True)
    assert (answer.exact.value, answer.tight, len(answer.relaxed.marginals)) == (0, True, 0)
    assert graph.score(answer.exact.assignment) == 0
    assert "tight" in answer._repr_html_()
    assert tr.survey([graph]).tight_share == 1


def test_a_model_that_allows_nothing():
    answer = tr.solve(tr.pairwise(np.full((2, 2), -np.inf), [[0, 1]], np.eye(2)))
    assert answer.exact.status == "infeasible"
    assert answer.exact.assignment is answer.relaxed.marginals is answer.exact.value is None


def test_a_time_limit_gives_an_unproven_answer():
    answer = tr.solve(reference.hard_graph(tr), time_limit=0.2)
    assert (answer.exact.status, answer.exact.stop_reason) == ("stopped", "time-limit")
    assert answer.integrality_gap is None and "stopped" in repr(answer)


def test_a_proof_holds_only_for_its_model(triangle, tmp_path):
    proof = tmp_path / "triangle.proof"
    assert tr.solve(triangle, proof=proof).proof.optimal
    verdict = tr.check(triangle, proof)
    assert verdict and verdict.optimal and verdict.value == pytest.approx(2.5)
    triangle.set_table(2, [0, 5])
    changed = tr.check(triangle, proof)
    assert not changed.optimal
    proof.write_text("nonsense\n")
    refused = tr.check(triangle, proof)
    assert not refused and refused.line == 1 and refused.reason


def test_results_pickle(triangle):
    answer = pickle.loads(pickle.dumps(tr.solve(triangle)))
    assert answer.graph == triangle and answer.exact.assignment.tolist() == [1, 1, 0]
    with pytest.raises(AttributeError, match="there are status"):
        answer.exact.marginals


def test_a_drawing_keeps_names_as_text(triangle):
    name = '<script>"&\x1b'
    triangle.add_factor([triangle.add_variable(["<b>", "c"], name)], [1, 0])
    picture = drawn(tr.solve(triangle))
    titles = [title.text for title in picture.iter("{http://www.w3.org/2000/svg}title")]
    assert titles[0] == "x0 (0: 0.5, 1: 0.5)"
    assert titles[3] == '<script>"&\\x1b (<b>: 1)'


def test_a_large_model_is_drawn_in_bounded_space():
    cells = np.arange(150 * 150).reshape(150, 150)
    pairs = [(cells[:, :-1], cells[:, 1:]), (cells[:-1], cells[1:])]
    edges = np.concatenate([np.stack(pair, axis=-1).reshape(-1, 2) for pair in pairs])
    unaries = np.random.default_rng(0).normal(size=(cells.size, 2))
    text = tr.solve(tr.pairwise(unaries, edges, np.eye(2)))._repr_html_()
    assert len(re.findall("M[0-9]", text)) == 81 * 81


@pytest.mark.parametrize(
    "options",
    [
        {"only": "both"},
        {"best": 0},
        {"best": 2, "only": "relaxed"},
        {"tighten": True, "only": "exact"},
        {"clamp": {7: 0}},
        {"forbid": [0]},
        {"rounding": "down"},
        {"relaxed_solver": "cplex"},
        {"exact_solver": 3},
        {"draws": 0},
        {"seed": -1},
        {"threads": 0},
        {"time_limit": np.nan},
        {"proof": ""},
    ],
)
def test_a_wrong_option_is_named(triangle, options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))} "):
        tr.solve(triangle, **options)


def test_a_survey_of_tight_models_gives_the_known_bound():
    graphs = (tr.pairwise([[0, index], [1, 0]], [[0, 1]], np.eye(2)) for index in range(1000))
    found = tr.survey(graphs)
    assert (found.tight_share, found.models[999].file) == (1, "graphs[999]")
    assert found.bounds.held_out.value == pytest.approx(0.00299125, abs=1e-8)
    assert found.bounds["not-tight"].value == pytest.approx(0.00299125, abs=1e-8)
    assert "at most 0.003." in repr(found) and "at least 0.997." in repr(found)
    assert "1000" in [text.text for text in drawn(found).iter("{http://www.w3.org/2000/svg}text")]


def test_a_dict_names_its_rows(triangle):
    found = tr.survey({"loose": triangle, 7: tr.FactorGraph()})
    assert {row.file: row.tight for row in found.models} == {"loose": False, "graphs[7]": True}


def test_a_generator_is_surveyed_as_it_comes():
    script = """
import resource, sys
import numpy as np
import tightrope as tr
random = np.random.default_rng(0)
unaries = random.normal(size=(int(sys.argv[1]), 2, 500))
graphs = (tr.pairwise(own, [[0, 1]], np.eye(500)) for own in unaries)
found = tr.survey(graphs, threads=2, only="relaxed")
assert [row.file for row in found.models] == [f"graphs[{at}]" for at in range(found.counts.tight)]
print(found.counts.tight, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    runs = [subprocess.check_output([sys.executable, "-Bc", script, n]) for n in ("20", "120")]
    (_, of_few), (count, of_many) = (map(int, printed.split()) for printed in runs)
    # A hundred more of these graphs would take 200 MB.
    assert count == 120 and of_many < of_few + 50_000


def test_a_survey_of_a_folder_is_that_of_the_command_line(triangle, command_line, tmp_path):
    tr.write_model(tmp_path / "a.uai", triangle)
    (tmp_path / "b.uai").write_text("MARKOV oops")
    with pytest.warns(UserWarning, match="1 model could not be read"):
        found = tr.survey(tmp_path, delta=0.1)
        mixed = tr.survey([triangle, tmp_path / "b.uai"], delta=0.1)
    assert comparable(found) == comparable(command_line("survey", tmp_path, "--delta", 0.1))
    assert mixed.bounds == found.bounds
    assert [row.counted_distance for row in found.models] == [0.5, 1]


@pytest.mark.parametrize(
    "graphs, options, message",
    [
        ([], {}, "graphs is empty"),
        (3, {}, "graphs must"),
        ([np.eye(2)], {}, r"graphs\[0\] must"),
        ([tr.FactorGraph()], {"delta": 1}, "delta must"),
        ([tr.FactorGraph()], {"shard": "3/2"}, "a shard is"),
        ([tr.FactorGraph()], {"time_limit_each": -1}, "time_limit_each must"),
    ],
)
def test_a_wrong_argument_of_a_survey_is_named(graphs, options, message):
    with pytest.raises(ValueError, match=message):
        tr.survey(graphs, **options)
