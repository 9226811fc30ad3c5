"""Predicts rents from a table with gaps, words and dates, and compares flat with hyperbolic space."""

# %%
import horo
import pandas as pd
from sklearn.model_selection import train_test_split

rents = pd.read_csv(horo.data_path("rents.csv"), index_col=0).dropna(subset="rent")
known, new = train_test_split(rents, random_state=0)

# %% A model, and whether it beat the plain methods.
model = horo.Regressor(geometry="poincare").fit(known, "rent")
print(model.run_.verdict)
print(f"R² on new rows: {model.score(new, new['rent']):.3f}")
print(model.run_.tables["importance"].head())

# %% Both geometries, each tuned alike, over several seeds. In a notebook, `comparison` shows its report.
comparison = horo.compare("regressor", data=known, labels="rent", seeds=3)
print(comparison.table[["geometry.type", "mean", "standard_deviation"]])
print(comparison.verdict)
