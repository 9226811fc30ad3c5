"""Maps single cells from an AnnData to the disk. Give it an .h5ad file with counts, or it simulates some."""

# %%
import sys

import anndata
import horo
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse


def simulated(count: int = 1500, genes: int = 300) -> anndata.AnnData:
    """Three lineages that leave one stem, from two donors."""
    random = np.random.default_rng(0)
    lineage, donor, time = random.integers(3, size=count), random.integers(2, size=count), random.random(count)
    rates = np.exp(time[:, None] * random.normal(size=(3, genes))[lineage] + random.normal(0, 0.4, (2, genes))[donor])
    obs = pd.DataFrame(
        {"cell_type": np.where(time < 0.15, "stem", np.array(["red", "white", "platelet"])[lineage]), "donor": donor},
        index=[f"cell{i}" for i in range(count)],
    )
    return anndata.AnnData(sparse.csr_matrix(random.poisson(rates), dtype=np.float32), obs)


cells = anndata.read_h5ad(sys.argv[1]) if sys.argv[-1].endswith(".h5ad") else simulated()

# %% The cell types only colour the picture.
model = horo.Cells(batch="donor")
cells.obsm["X_horo"] = model.fit_transform(cells, "cell_type")
cells.obs["pseudotime"] = model.pseudotime("stem")
print(cells.obs.groupby("cell_type")["pseudotime"].mean())

# %%
figure, axes = plt.subplots(1, 3, figsize=(15, 4.2), layout="constrained")
for ax, colour in zip(axes, ["cell_type", "donor", "pseudotime"], strict=True):
    model.plot(ax, color=colour, center="stem")
figure.savefig("cells.png")
