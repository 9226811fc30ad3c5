"""Each plain method against scikit-learn or NetworkX, on the split that the run exports."""

import json
import re

import networkx
import numpy as np
import pandas
import pytest
import scipy.sparse
import scipy.stats
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import trustworthiness
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC


def run(horo, tmp_path, *settings):
    horo("run", *settings, "train.epochs=1", "--out", "run")
    result = json.loads((tmp_path / "run/result.json").read_text())
    return result, pandas.read_csv(tmp_path / "run/split.tsv", sep="\t", keep_default_na=False)


def setting_of(result, baseline):
    return float(re.search(r"= ([\d.]+)", result["baseline_methods"][baseline])[1])


def write_table(tmp_path, classes):
    random = np.random.default_rng(0)
    labels = np.minimum(random.integers(classes + 1, size=600), classes - 1)
    rows = (random.normal(size=(600, 6)) + 0.6 * random.normal(size=(classes, 6))[labels]) @ random.normal(size=(6, 6))
    pandas.DataFrame(rows, columns=list("abcdef")).assign(label=labels).to_csv(tmp_path / "table.csv", index=False)
    return rows, labels


def mean_average_precision(split, score):
    links = split[split.link == 1]
    known = links.groupby("from").to.agg(set)
    nodes = set(links["from"]) | set(links.to)
    precisions = []
    for anchor, targets in links[links.part == "test"].groupby("from").to:
        others = np.array([score(anchor, node) for node in nodes - known[anchor] - {anchor}])
        own = sorted((score(anchor, node) for node in targets), reverse=True)
        precisions.append(np.mean([(k + 1) / (k + 1 + (others > s).sum() + (others == s).sum() / 2) for k, s in enumerate(own)]))
    return np.mean(precisions)


def auc_on(pairs, score):
    return roc_auc_score(pairs.link, [score(a, b) for a, b in zip(pairs["from"], pairs.to)])


def training_graph(split, kind=networkx.Graph):
    return networkx.from_pandas_edgelist(split[split.part == "train"], "from", "to", create_using=kind)


def link_scores(graph):
    # Sums in another order must not break a tie.
    return {"degree_product": lambda a, b: next(networkx.preferential_attachment(graph, [(a, b)]))[2],
            "shared_neighbours": lambda a, b: round(next(networkx.resource_allocation_index(graph, [(a, b)]))[2], 12)}


@pytest.mark.parametrize("classes", [2, 4])
def test_classifiers(horo, tmp_path, classes):
    rows, labels = write_table(tmp_path, classes)
    result, split = run(horo, tmp_path, "classifier", "data.path=table.csv")
    train, test = split.part == "train", split.part == "test"
    rows = StandardScaler().fit(rows[train]).transform(rows)
    peers = {"majority": DummyClassifier(),
             "linear": LogisticRegression(C=setting_of(result, "linear"), tol=1e-8, max_iter=1000),
             "nearest_neighbours": KNeighborsClassifier(int(setting_of(result, "nearest_neighbours")))}
    for name, peer in peers.items():
        expected = peer.fit(rows[train], labels[train]).score(rows[test], labels[test])
        assert result["baselines"][name]["test_accuracy"] == pytest.approx(expected), name
    expected = log_loss(labels[test], peers["linear"].predict_proba(rows[test]))
    assert result["baselines"]["linear"]["test_loss"] == pytest.approx(expected, rel=1e-3)


def test_linear_model_of_sparse_rows(horo, tmp_path):
    random = np.random.default_rng(0)
    labels = random.integers(5, size=1500)
    rows = random.poisson(0.01 + 0.1 * (np.arange(800) % 50 == labels[:, None])).astype(float)
    scipy.sparse.save_npz(tmp_path / "words.npz", scipy.sparse.csr_array(rows))
    np.save(tmp_path / "labels.npy", labels)
    result, split = run(horo, tmp_path, "classifier", "data.path=words.npz", "data.scale=standard", "data.labels=labels.npy")
    train, test = split.part == "train", split.part == "test"
    rows = StandardScaler().fit(rows[train]).transform(rows)
    peer = LogisticRegression(C=setting_of(result, "linear"), tol=1e-8, max_iter=1000).fit(rows[train], labels[train])
    expected = log_loss(labels[test], peer.predict_proba(rows[test]))
    assert result["baselines"]["linear"]["test_loss"] == pytest.approx(expected, rel=1e-3)


def test_tfidf(horo, tmp_path):
    random = np.random.default_rng(0)
    labels = random.integers(3, size=900)
    texts = np.array([" ".join(f"w{word}" for word in random.geometric(0.1, size=12) + 2 * label) for label in labels])
    pandas.DataFrame({"text": texts, "label": labels}).to_csv(tmp_path / "texts.csv", index=False)
    result, split = run(horo, tmp_path, "text_classifier", "data.path=texts.csv", "data.test=0.3")
    train, test = split.part == "train", split.part == "test"
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit(texts[train])
    peer = LinearSVC(C=setting_of(result, "tfidf")).fit(words.transform(texts[train]), labels[train])
    expected = peer.score(words.transform(texts[test]), labels[test])
    assert result["baselines"]["tfidf"]["test_accuracy"] == pytest.approx(expected)


def test_gaussians_of_a_vae(horo, tmp_path):
    rows, _ = write_table(tmp_path, 3)
    result, split = run(horo, tmp_path, "vae", "data.path=table.csv", "precision=float64")
    train, test = split.part == "train", split.part == "test"
    scaler = StandardScaler().fit(rows[train])
    # scikit-learn divides a variance by n - 1, and maximum likelihood by n.
    fitted = scaler.transform(rows[train]) * np.sqrt(1 - 1 / train.sum())
    for name, components in {"ppca": 2, "gaussian": 6}.items():
        expected = PCA(components).fit(fitted).score(scaler.transform(rows[test])) - np.log(scaler.scale_).sum()
        assert result["baselines"][name]["test_log_likelihood"] == pytest.approx(expected)


def test_gaussian_of_a_density(horo, tmp_path):
    result, split = run(horo, tmp_path, "mixture")
    points = pandas.read_csv(tmp_path / "run/embedding.tsv", sep="\t", index_col=0).to_numpy()
    train, test = points[split.part == "train"], points[split.part == "test"]
    expected = scipy.stats.multivariate_normal(train.mean(0), np.cov(train.T, bias=True)).logpdf(test).mean()
    assert result["baselines"]["gaussian"]["test_log_likelihood"] == pytest.approx(expected)


def test_principal_components(horo, tmp_path):
    rows = StandardScaler().fit_transform(write_table(tmp_path, 3)[0])
    result, _ = run(horo, tmp_path, "dlme", "data.path=table.csv", "precision=float64")
    assert result["baselines"]["pca"]["trustworthiness"] == pytest.approx(trustworthiness(rows, PCA(2).fit_transform(rows), n_neighbors=10))


def test_links(horo, tmp_path):
    networkx.write_edgelist(networkx.powerlaw_cluster_graph(150, 4, 0.6, seed=0), tmp_path / "edges.txt", data=False)
    result, split = run(horo, tmp_path, "network", "data.path=edges.txt")
    links = split[split.link == 1]
    both_ways = pandas.concat([links, links.rename(columns={"from": "to", "to": "from"})])
    for name, score in link_scores(training_graph(split)).items():
        assert result["baselines"][name]["test_auc"] == pytest.approx(auc_on(split[split.part == "test"], score))
        assert result["baselines"][name]["test_map"] == pytest.approx(mean_average_precision(both_ways, score))


def test_typed_links(horo, tmp_path):
    result, split = run(horo, tmp_path, "heterogeneous")
    test = split[split.part == "test"]
    relations = [" ".join(sorted(name.split(":")[0] for name in pair)) for pair in zip(test["from"], test.to)]
    for name, score in link_scores(training_graph(split)).items():
        expected = np.mean([auc_on(pairs, score) for _, pairs in test.groupby(relations)])
        assert result["baselines"][name]["test_auc"] == pytest.approx(expected)


def test_hierarchy(horo, tmp_path):
    result, split = run(horo, tmp_path, "hierarchy", "data.holdout=0.05")
    graph = training_graph(split, networkx.DiGraph)
    sizes = {node: len(networkx.ancestors(graph, node)) for node in graph}
    above = {node: networkx.descendants(graph, node) for node in graph}
    for name, score in {"descendants": lambda _, b: sizes[b], "reachability": lambda a, b: b in above[a]}.items():
        assert result["baselines"][name]["test_map"] == pytest.approx(mean_average_precision(split, score))
        assert result["baselines"][name]["test_auc"] == pytest.approx(auc_on(split[split.part == "test"], score))


def test_label_propagation(horo, tmp_path):
    graph = networkx.planted_partition_graph(3, 100, 0.05, 0.02, seed=0)
    networkx.write_edgelist(graph, tmp_path / "edges.txt", data=False)
    (tmp_path / "labels.csv").write_text("".join(f"{node},k{node // 100}\n" for node in graph))
    result, split = run(horo, tmp_path, "graph", "model.task=nodes", "data.path=edges.txt", "data.labels=labels.csv")
    for node in split.name[split.part == "train"]:
        graph.nodes[node]["label"] = node // 100
    found = dict(zip(graph, networkx.node_classification.harmonic_function(graph)))
    expected = np.mean([found[node] == node // 100 for node in split.name[split.part == "test"]])
    assert result["baselines"]["label_propagation"]["test_accuracy"] == pytest.approx(expected)
