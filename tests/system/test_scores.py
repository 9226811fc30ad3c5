"""The scores of a run against scikit-learn's, from the predictions that `horo apply` prints."""

import io
import json

import networkx
import numpy as np
import pandas
import pytest
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from test_baselines import setting_of


@pytest.fixture
def rows():
    return pandas.DataFrame(np.random.default_rng(0).normal(size=(600, 4)), columns=list("abcd"))


def noisy(values):
    return values + np.random.default_rng(1).normal(size=values.shape)


def run_and_apply(horo, table, *settings):
    """The result, and the table's test rows with their predictions."""
    table.to_csv(horo.folder / "table.csv", index=False)
    horo("run", *settings, "data.path=table.csv", "train.epochs=8", "precision=float64", "--out", "run")
    split = pandas.read_csv(horo.folder / "run/split.tsv", sep="\t")
    predicted = pandas.read_csv(io.StringIO(horo("apply", "run", "table.csv")), sep="\t")
    return json.loads((horo.folder / "run/result.json").read_text()), table.join(predicted).assign(part=split.part)


def check(scores, expected):
    assert {name: scores["test_" + name] for name in expected} == pytest.approx(expected)


def test_rare_class(horo, rows):
    result, table = run_and_apply(horo, rows.assign(label=np.where(noisy(2 * rows.a) > 2, "rare", "usual")), "classifier")
    test = table[table.part == "test"]
    check(result["metrics"], {"auc": metrics.roc_auc_score(test.label == "rare", test.p_rare),
                              "average_precision": metrics.average_precision_score(test.label == "rare", test.p_rare),
                              "balanced_accuracy": metrics.balanced_accuracy_score(test.label, test.prediction),
                              "loss": metrics.log_loss(test.label, test[["p_rare", "p_usual"]])})


def test_hierarchy_of_classes(horo, rows):
    paths = np.array(["x/a", "x/b/c", "x/b/d", "y"])
    result, table = run_and_apply(horo, rows.assign(label=paths[noisy(rows.to_numpy()).argmax(1)]), "classifier", "data.level_separator=/")
    test = table[table.part == "test"]
    tree = networkx.DiGraph([("", "x"), ("", "y"), ("x", "x/a"), ("x", "x/b"), ("x/b", "x/b/c"), ("x/b", "x/b/d")])
    lineage = {node: networkx.ancestors(tree, node) - {""} | {node} for node in tree}
    pairs = list(zip(test.label, test.prediction))
    shared = sum(len(lineage[true] & lineage[guess]) for true, guess in pairs)
    check(result["metrics"], {
        "auc": metrics.roc_auc_score(test.label, test[[f"p_{path}" for path in paths]], multi_class="ovr"),
        "hierarchical_precision": shared / sum(len(lineage[guess]) for _, guess in pairs),
        "hierarchical_recall": shared / sum(len(lineage[true]) for true, _ in pairs),
        "mistake_distance": np.mean([networkx.shortest_path_length(tree.to_undirected(), *pair) for pair in pairs if pair[0] != pair[1]])})


def test_several_labels(horo, rows):
    flags = (noisy(rows[["a", "b", "c"]]) > 0.3).add_prefix("is_")
    result, table = run_and_apply(horo, rows.join(flags), "classifier", "data.label=[is_a, is_b, is_c]")
    test = table[table.part == "test"]
    truth, shares = test[flags.columns], test[["p_" + name for name in flags]].to_numpy()
    check(result["metrics"], {"auc": metrics.roc_auc_score(truth, shares),
                              "average_precision": metrics.average_precision_score(truth, shares),
                              "exact_match": metrics.accuracy_score(truth, shares > 0.5),
                              "micro_f1": metrics.f1_score(truth, shares > 0.5, average="micro"),
                              "macro_f1": metrics.f1_score(truth, shares > 0.5, average="macro"),
                              "sample_f1": metrics.f1_score(truth, shares > 0.5, average="samples", zero_division=1)})


def test_regression_and_its_plain_methods(horo, rows):
    result, table = run_and_apply(horo, rows.assign(y=1000 + 50 * noisy(rows.a + rows.b**2)), "regressor", "data.label=y", "data.scale=standard")
    train, test = table[table.part == "train"], table[table.part == "test"]
    scaled = StandardScaler().fit(train[rows.columns]).transform

    def scores_of(predictions):
        return {"r2": metrics.r2_score(test.y, predictions), "rmse": metrics.root_mean_squared_error(test.y, predictions),
                "mae": metrics.mean_absolute_error(test.y, predictions)}

    check(result["metrics"], scores_of(test.prediction))
    check(result["baselines"]["mean"], scores_of(np.full(len(test), train.y.mean())))
    for name, peer in {"linear": Ridge(setting_of(result, "linear")),
                       "nearest_neighbours": KNeighborsRegressor(int(setting_of(result, "nearest_neighbours")))}.items():
        check(result["baselines"][name], scores_of(peer.fit(scaled(train[rows.columns]), train.y).predict(scaled(test[rows.columns]))))
