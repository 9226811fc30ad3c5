"""Compares flat space, the ball and the plain methods on many data sets, and writes the table of their page.

    python3 tests/bench/when_it_helps.py build/release/horo DATA OUT [STARTER ...]

DATA holds the sets that do not ship with Horo, at the paths below. OUT takes the comparisons, and a second call goes
on from them. With starters, only their rows are made again.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/when-it-helps.md"
SHIPPED = ROOT / "experiments/data"
SEEDS = 3
HEADER = ["Data", "2δ / diameter", "Starter", "Score", "Flat", "Curved", "Lead of curved", "Best plain method", "Verdict"]


class Case(NamedTuple):
    name: str
    starter: str
    file: Path
    settings: tuple[str, ...] = ()


def cases(data: Path) -> list[Case]:
    def features(folder: str, name: str = "features.csv") -> str:
        return f"data.features={data / folder / name}"

    cora = (features("cora", "features.csv.gz"),)
    segmentation = data / "segmentation/segmentation.csv.gz"
    return [
        Case("mammals, d = 2", "hierarchy", SHIPPED / "mammals.tsv", ("model.dim=2",)),
        Case("mammals, d = 5", "hierarchy", SHIPPED / "mammals.tsv"),
        Case("moss phylogeny, d = 2", "hierarchy", data / "phylo_tree/edges.tsv", ("model.dim=2",)),
        Case("moss phylogeny, d = 5", "hierarchy", data / "phylo_tree/edges.tsv"),
        Case("MeSH diseases, d = 5", "hierarchy", data / "mesh_diseases/edges.tsv", ("train.epochs=60",)),
        Case("MeSH diseases, second parents, d = 5", "hierarchy", data / "mesh_diseases/edges.tsv",
             ("data.holdout=0.1", "data.holdout_of=edges", "train.epochs=60")),
        Case("occupations, second parents", "cones", SHIPPED / "occupations.tsv"),
        Case("MeSH diseases, second parents", "cones", data / "mesh_diseases/edges.tsv", ("train.epochs=40",)),
        Case("mammals, new leaves", "taxonomy", SHIPPED / "mammals.tsv"),
        Case("MeSH diseases, new leaves", "taxonomy", data / "mesh_diseases/edges.tsv", (features("mesh_diseases", "vectors.csv"),)),
        Case("synonyms", "network", SHIPPED / "synonyms.tsv"),
        Case("GrQc", "network", data / "ca_grqc/edges.tsv", ("train.epochs=40",)),
        Case("power grid", "network", data / "metric_graphs/power.tsv.gz", ("train.epochs=40",)),
        Case("topics, d = 10", "heterogeneous", SHIPPED / "topics.tsv", ("train.epochs=20",)),
        Case("disease tree", "graph", data / "disease_lp/edges.tsv", (features("disease_lp"),)),
        Case("airports", "route_graph", data / "airport/edges.tsv", (features("airport"),)),
        Case("Cora, links", "citation_graph", data / "cora/edges.tsv", cora),
        Case("Cora, labels", "citation_graph", data / "cora/edges.tsv",
             (*cora, "model.task=nodes", f"data.labels={data / 'cora/labels.tsv'}", f"data.split={data / 'cora/split.tsv'}")),
        Case("digits", "classifier", SHIPPED / "digits.csv"),
        Case("image segments", "classifier", segmentation),
        Case("Olsson cells", "classifier", data / "olsson/Olsson.csv"),
        Case("definitions", "text_classifier", SHIPPED / "definitions.tsv"),
        Case("digits, d = 2", "vae", SHIPPED / "digits.csv"),
        Case("Olsson cells, d = 2", "dlme", data / "olsson/Olsson.csv", ("model.pca=20",)),
    ]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def hyperbolicity(horo: Path, case: Case) -> str:
    if case.starter == "text_classifier":
        return ""
    kinds = dict.fromkeys(["hierarchy", "cones", "taxonomy"], "hierarchy") | dict.fromkeys(["classifier", "vae", "dlme"], "table")
    kind = kinds.get(case.starter, "network")
    found = re.search(r"2δ / diameter +([\d.]+)", output_of(horo, "inspect", case.file, f"data.type={kind}"))
    assert found, f"horo inspect gave no δ for {case.file}"
    return found[1]


def short_verdict(sentences: list[str]) -> str:
    phrases = {"Hyperbolic is better": "curved", "Euclidean is better": "flat", "No clear difference": "unclear",
               "too small to matter": "too small to matter", "Both arms lose": "both lose to the plain method",
               "Neither arm clearly beats": "neither clearly beats the plain method"}
    return "; ".join(short for phrase, short in phrases.items() if any(phrase in sentence for sentence in sentences))


def row_of(horo: Path, case: Case, out: Path) -> list[str]:
    folder = out / re.sub(r"\W+", "_", f"{case.starter} {case.name}")
    # A starter's own file comes with settings that describe it.
    path = [] if case.file.parent == SHIPPED else [f"data.path={case.file}"]
    output_of(horo, "compare", case.starter, *path, *case.settings, f"--seeds={SEEDS}", "--quiet", "--out", folder)
    result: dict[str, Any] = json.loads((folder / "comparison.json").read_text())
    flat, curved = result["arms"]
    metric = result["metric"]
    return [case.name, hyperbolicity(horo, case), f"`{case.starter}`",
            "MAP, reconstruction" if metric == "map" else f"`{metric}`", f"{flat['mean']:.3f}", f"{curved['mean']:.3f}",
            "{difference:+.4f} [{interval_low:+.4f}, {interval_high:+.4f}]".format(**curved),
            f"{curved['plain_mean']:.3f} {curved['plain_method'].replace('_', ' ')}", short_verdict(result["verdict"])]


def main() -> None:
    horo, data, out = (Path(argument).resolve() for argument in sys.argv[1:4])
    starters = sys.argv[4:]
    lines = ["| " + " | ".join(HEADER) + " |", "|---" * len(HEADER) + "|"]
    for case in cases(data):
        if starters and case.starter not in starters:
            lines += re.findall(rf"(?m)^\| {re.escape(case.name)} \|[^|]*\| `{case.starter}` .*", PAGE.read_text())
            continue
        lines.append("| " + " | ".join(row_of(horo, case, out)) + " |")
        print(lines[-1], flush=True)
    PAGE.write_text(re.sub(r"(?m)(^\|.*\n)+", lambda _: "\n".join(lines) + "\n", PAGE.read_text(), count=1))


if __name__ == "__main__":
    main()
