"""Embeds WordNet's mammals, asks about them, and places new terms: by their edges, and by their features."""

# %%
import horo
import pandas as pd

edges = pd.read_csv(horo.data_path("mammals.tsv"), sep="\t")
tree = horo.Hierarchy(dim=10).fit(edges)
print(tree.nearest("dog.n.01", k=5))
print(tree.kind_of(["poodle.n.01", "zebra.n.01"], "carnivore.n.01"))
tree.plot().figure.savefig("ontology.png", bbox_inches="tight")

# %% A new term with a known parent gets a point, and the others do not move.
placed = tree.transform([("labradoodle", "poodle.n.01")])
others = tree.embedding_.loc[["poodle.n.01", "wolf.n.01", "zebra.n.01"]]
print(pd.Series(tree.geometry_.distance(placed, others), others.index))

# %% For terms whose parents are unknown, a model of their features proposes some.
features = pd.read_csv(horo.data_path("mammal_vectors.csv"), index_col=0)
new = ["toy_poodle.n.01", "grevy's_zebra.n.01", "red_fox.n.02"]
taxonomy = horo.Taxonomy().fit(edges[~edges["child"].isin(new)], features=features.drop(new))
print(taxonomy.predict(features.loc[new])[["parent1", "score1", "parent2", "score2"]])
