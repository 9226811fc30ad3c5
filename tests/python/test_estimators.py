import pickle

import horo
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks


class Cells(horo.Cells):
    """The checks make up fractions, which Cells refuses, so here they become counts."""

    def _checked(self, X, fits=False):
        X = super()._checked(X, fits)
        return (X.tocsr() * 10).ceil() if sparse.issparse(X) else np.ceil(X.astype(float) * 10)


def exemptions(estimator):
    by_class = {
        "Classifier": {
            "check_methods_sample_order_invariance": "It asks for 7 digits, and in float32 the last depends on the row's place in its batch."
        },
        "Cells": {"check_positive_only_tag_during_fit": WORDING, "check_fit2d_1feature": WORDING},
        "Flow": {"check_fit2d_1feature": WORDING},
        "Mixture": dict.fromkeys(
            ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
            "It takes whatever has predict_proba for a classifier.",
        ),
    }
    return by_class.get(type(estimator).__name__, {})


WORDING = "The input is refused in the words of the command line, and the check looks for scikit-learn's."
QUICK = {"epochs": 3, "settings": {"baselines": False}}
ON_ROWS = [
    horo.Classifier(),
    horo.Regressor(),
    horo.Map(**QUICK),
    horo.Trajectory(**QUICK),
    horo.DLME(**QUICK),
    horo.VAE(**QUICK),
    Cells(**QUICK),
    horo.Mixture(geometry="euclidean", **QUICK),
    horo.Flow(geometry="euclidean", **QUICK),
]
# check_estimator has only tables of numbers to give, and skips these.
ON_OTHER_DATA = [
    horo.TextClassifier,
    horo.Hierarchy,
    horo.UncertainHierarchy,
    horo.Cones,
    horo.Taxonomy,
    horo.Network,
    horo.UncertainNetwork,
    horo.Heterogeneous,
    horo.Distances,
    horo.Graph,
]


@estimator_checks.parametrize_with_checks(ON_ROWS, expected_failed_checks=exemptions)
def test_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", ON_OTHER_DATA)
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_no_attributes_set_in_init",
        "check_get_params_invariance",
        "check_set_params",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_valid_tag_types",
    ],
)
def test_conventions_that_need_no_data(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind())


def test_every_estimator_is_checked():
    assert {type(each).__name__ for each in ON_ROWS} | {each.__name__ for each in ON_OTHER_DATA} == {
        name for name in horo.__all__ if hasattr(getattr(horo, name), "fit")
    }


def test_a_search_over_geometries_in_a_pipeline_in_worker_processes(blobs):
    pipeline = make_pipeline(StandardScaler(), horo.Classifier(epochs=5))
    search = GridSearchCV(
        pipeline, {"classifier__geometry": ["euclidean", horo.geometry.Poincare(0.5)]}, cv=2, n_jobs=2
    ).fit(*blobs)
    assert (search.cv_results_["mean_test_score"] > 0.95).all()


@pytest.mark.parametrize("step", [horo.Map(), horo.DLME(epochs=60), horo.VAE(epochs=40)], ids=repr)
def test_a_map_is_a_step_of_a_pipeline(step, blobs):
    pipeline = make_pipeline(clone(step).set_output(transform="pandas"), StandardScaler(), LogisticRegression())
    assert cross_val_score(pipeline, *blobs, cv=2).mean() > 0.9


@pytest.mark.parametrize(
    "classes",
    [[10, 2, -1], ["b", "None", "a b"], [1.0, 2.0, 30.0], ["01", "1", "1.0"], ["NA", "EU", " x"], [True, False, True]],
    ids=str,
)
def test_classes_come_back_as_they_were_given(classes, blobs):
    X, y = blobs[0], np.array(classes)[blobs[1]]
    model = horo.Classifier(epochs=8).fit(X, y)
    assert model.classes_.tolist() == sorted(set(classes))
    assert model.predict(X).dtype == y.dtype and model.score(X, y) > 0.97
    assert (model.classes_[model.predict_proba(X).argmax(1)] == model.predict(X)).all()
    model.save("run")
    assert horo.Classifier.load("run").classes_.tolist() == sorted(set(classes))


def test_class_weights_go_to_their_classes():
    X = np.random.default_rng(0).normal(size=(200, 2))
    for heavy in (9, 10):
        assert (horo.Classifier(class_weight={heavy: 50}).fit(X, [9, 10] * 100).predict(X) == heavy).mean() > 0.9


def test_several_targets(flowers):
    targets = pd.DataFrame({"sum": flowers.x + flowers.y, "difference": flowers.x - flowers.y})
    X = flowers[["x", "y", "soil"]]
    assert horo.Regressor().fit(X, targets).score(X, targets) > 0.95
    assert horo.Classifier().fit(X, targets > 0).score(X, targets > 0) > 0.85


def test_a_pickle_predicts_alike_and_can_be_saved(flowers):
    model = horo.Classifier(geometry={"type": "lorentz", "learn_c": True}).fit(flowers, "kind")
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model))))
    copy.save("run")
    for other in (copy, horo.Classifier.load("run")):
        assert (other.predict_proba(flowers) == model.predict_proba(flowers)).all()
        assert other.metrics_ == model.metrics_ and other.geometry_ == model.geometry_ != horo.geometry.Lorentz()
    with pytest.raises(horo.InputError, match="the model classifier, expected regressor"):
        horo.Regressor.load("run")


@pytest.mark.parametrize("kind", [horo.Hierarchy, horo.UncertainHierarchy, horo.Cones])
def test_a_hierarchy_keeps_its_own_nodes_through_a_pickle(kind):
    edges = nx.balanced_tree(3, 4, nx.DiGraph)
    tree = pickle.loads(pickle.dumps(kind(reverse=True).fit(edges)))
    assert sorted(tree.embedding_.index) == sorted(edges)
    assert tree.kind_of([40, 1], [1, 40])["status"].tolist() == ["implied", "not guessed"]
    assert tree.parents(40)["parent"][0] in nx.ancestors(edges, 40)
    assert tree.distance(40, 13) == pytest.approx(
        tree.geometry_.distance(tree.embedding_.loc[40], tree.embedding_.loc[13])
    )


@pytest.mark.parametrize("kind", [horo.Network, horo.UncertainNetwork])
def test_a_network_finds_links_within_its_communities(kind):
    missing = kind().fit(nx.planted_partition_graph(4, 25, 0.5, 0.005, seed=0)).missing(k=20)
    assert (missing["from"] // 25 == missing["to"] // 25).all()


def test_graph_convolution_labels_nodes():
    graph = nx.planted_partition_graph(3, 60, 0.15, 0.005, seed=0)
    features = np.random.default_rng(0).normal(size=(180, 3)) + np.eye(3)[np.arange(180) // 60]
    model = horo.Graph().fit(graph, "block", features=features)
    for predictions in (
        model.predictions_,
        model.predict(graph, features),
        pickle.loads(pickle.dumps(model)).predictions_,
    ):
        assert (predictions["prediction"] == predictions.index // 60).mean() > 0.9
    assert horo.Graph().fit(graph, features=pd.DataFrame(features)).metrics_["test_auc"] > 0.7


def test_types_of_nodes_come_from_an_attribute():
    graph = nx.davis_southern_women_graph()
    model = horo.Heterogeneous().fit(graph, node_types="bipartite")
    assert all(
        graph.nodes[name]["bipartite"] == 1 for name in model.nearest("Evelyn Jefferson", 5, node_type=1)["name"]
    )


@pytest.mark.parametrize("kind", [horo.Mixture, horo.Flow])
def test_a_density_is_near_the_true_one(kind):
    truth = horo.geometry.moebius([0.4, 0.2], 10)
    points, new = truth.rvs((2, 3000), random_state=0)
    model = kind().fit(points)
    assert model.score(new) == pytest.approx(truth.logpdf(new).mean(), abs=0.1)
    assert horo.geometry.moebius.fit(model.sample(3000))[0] == pytest.approx([0.4, 0.2], abs=0.04)
