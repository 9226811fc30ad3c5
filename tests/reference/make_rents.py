"""Writes experiments/data/rents.csv, the simulated table of the starter `regressor`."""

import csv
import datetime
import math
import random
from pathlib import Path

PRICE_PER_SQUARE_METRE = {"centre": 19.0, "harbour": 16.5, "hills": 15.0, "north": 11.0, "south": 12.5}


def flat(number: int, draw: random.Random) -> dict[str, object]:
    district = draw.choice(list(PRICE_PER_SQUARE_METRE))
    area = round(draw.lognormvariate(4.1, 0.4))
    built = draw.randint(1890, 2020)
    floor = draw.randint(0, 6)
    has_lift = draw.random() < (0.8 if built > 1970 else 0.2)
    listed = datetime.date(2021, 1, 1) + datetime.timedelta(days=draw.randrange(3 * 365))

    age_factor = 1.15 if built < 1920 else 0.88 if 1950 <= built < 1985 else 1.2 if built > 2005 else 1.0
    floor_factor = 1 + floor * (0.02 if has_lift else -0.03)
    season_factor = 1 + 0.05 * math.cos(2 * math.pi * (listed.month - 9) / 12)
    rent = 150 + PRICE_PER_SQUARE_METRE[district] * area * age_factor * floor_factor * season_factor
    return {
        "flat_id": f"F{number:04}",
        "listed": listed,
        "district": district,
        "area": area,
        "rooms": max(1, round(area / 28 + draw.gauss(0, 0.5))),
        "built": built if draw.random() > 0.08 else "",
        "floor": floor,
        "lift": "yes" if has_lift else "no",
        "photos": draw.randint(1, 20),
        "rent": round(rent * draw.lognormvariate(0, 0.06)),
    }


def main() -> None:
    draw = random.Random(0)
    rows = [flat(number, draw) for number in range(1, 1501)]
    with (Path(__file__).parents[2] / "experiments/data/rents.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
