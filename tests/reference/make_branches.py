"""Writes experiments/data/branches.csv, the simulated table of the starter `trajectory`."""

import csv
import random
from pathlib import Path

COLUMNS = 12
# Branch 1 is the trunk, and branch k forks into 2k and 2k + 1.
BRANCHES = 7


def main() -> None:
    draw = random.Random(0)
    steps = {branch: [draw.gauss(0, 1) for _ in range(COLUMNS)] for branch in range(1, BRANCHES + 1)}
    with (Path(__file__).parents[2] / "experiments/data/branches.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["name", *(f"f{column + 1}" for column in range(COLUMNS)), "time", "branch"])
        for number in range(1, 701):
            branch, along = draw.randint(1, BRANCHES), draw.random()
            above = [branch >> up for up in range(1, branch.bit_length())]
            values = [along * steps[branch][k] + sum(steps[other][k] for other in above) for k in range(COLUMNS)]
            cells = [f"{value + draw.gauss(0, 0.12):.2f}" for value in values]
            label = "trunk" if branch == 1 else f"branch {branch}"
            writer.writerow([f"cell{number}", *cells, f"{len(above) + along:.2f}", label])


if __name__ == "__main__":
    main()
