"""Writes array_ops.csv: NumPy's results for the expressions of array_ops_test.cpp. Needs numpy and scipy."""
from pathlib import Path

import numpy as np
from scipy.special import logsumexp


def scattered(x: np.ndarray, places: np.ndarray, values: np.ndarray, adds: bool) -> np.ndarray:
    result = x.copy()
    if adds:
        np.add.at(result, (np.arange(2)[:, None, None], places, np.arange(4)), values)
    else:
        np.put_along_axis(result, places, values, 1)
    return result


def main() -> None:
    x = np.sin(np.arange(24.0) * 1.7).reshape(2, 3, 4)
    y = np.cos(np.arange(12.0) * 2.3).reshape(3, 4)
    places = (np.arange(16) // 3 % 3 - 1).reshape(2, 2, 4)
    square = x @ x.transpose(0, 2, 1) + np.eye(3)
    results = {
        "slice": x[1:, ::-2, -3:9],
        "flip": np.flip(x, 1),
        "take": np.take(x, [[2, -1], [0, 2]], 1),
        "take_one": np.take(x, -1, 0),
        "compress": np.compress(y[0] > 0, x, 2),
        "take_along_axis": np.take_along_axis(x, places, 1),
        "put_along_axis": scattered(x, places, y[:2], False),
        "add_along_axis": scattered(x, places, y[:2], True),
        "diagonal": np.diagonal(x, 0, -2, -1),
        "where": np.where(x > y, x, y[0]),
        "where_number": np.where(x <= 0.2, -1, x),
        "times_mask": x * (y >= 0),
        "tril": np.tril(x, 1),
        "triu": np.triu(x, -1),
        "sum": x.sum((0, 2)),
        "mean": x.mean((-1, 1), keepdims=True),
        "max": x.max((0, 1)),
        "min": x.min((2, 0), keepdims=True),
        "extremes": x.max() - y.min(),
        "var": x.var((0, 2), ddof=1),
        "logsumexp": logsumexp(x, (0, 2)),
        "cumsum": np.cumsum(x, 1),
        "sort": np.sort(x, 1),
        "topk": -np.sort(-x)[..., :2],
        "stack": np.stack([y, x[0]], -1),
        "unstack": x[:, 2] * x[:, 0],
        "pad": np.pad(x, ((0, 1), (0, 0), (2, 1)), constant_values=0.5),
        "permute": x.transpose(2, 0, 1),
        "expand_dims": np.expand_dims(x, -2),
        "matmul": y.T @ x,
        "matmul_vector": y[:, 0] @ x @ y[0],
        "matmul_broadcast": x[:, None] @ x.transpose(0, 2, 1),
        "pairwise_squares": ((x[:, :, None] - x[:, None, :2] * 2) ** 2).sum(-1),
        "solve": np.linalg.solve(x[..., :3] + np.eye(3), y),
        "solve_vector": np.linalg.solve(square, y[:, 0]),
        "cholesky": np.linalg.cholesky(square),
        "tan": np.tan(x) + np.arctan(y) + np.floor(3 * y + 0.01),
        "argsort": np.argsort(x, 1),
        "flatnonzero": np.flatnonzero(np.logical_and(x > 0, np.logical_not(y > 0))),
        "counts": np.logical_or(x > 0.5, y < 0).sum((0, 1)) * 2 - 1,
        "any": (x > 0.9).any(1),
        "all": (places != 0).all(-1, keepdims=True),
        "integer_cumsum": np.cumsum(places, 2),
        "integer_quotient": places / 2,
        "one_hot": np.eye(3, dtype=int)[places + 1],
    }
    lines = ["name,dtype,shape,values"]
    for name, result in results.items():
        dtype = str(result.dtype).replace("bool", "boolean")
        values = " ".join(repr(float(value)) for value in np.ravel(result))
        lines.append(f"{name},{dtype},{' '.join(map(str, (result.ndim, *result.shape)))},{values}")
    Path(__file__).with_name("array_ops.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
