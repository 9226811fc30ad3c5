import pickle

import horo
import numpy as np
import pytest
from horo.geometry import Euclidean, Geometry, Lorentz, Poincare, Product, Sphere, Stereographic, moebius
from pytest import approx
from scipy import integrate, stats

SPACES = [
    Euclidean(),
    Poincare(0.7),
    Lorentz(2),
    Sphere(0.5),
    Stereographic(0.3),
    Stereographic(-1),
    Product([(Lorentz(), 2), (Sphere(), 1), (Euclidean(), 1)]),
]


def points(space, *shape, dim=4):
    return space.from_tangent(np.random.default_rng(sum(shape)).normal(0, 0.5, (*shape, dim)))


@pytest.mark.parametrize("space", SPACES, ids=repr)
def test_ops_broadcast_and_agree(space):
    space = pickle.loads(pickle.dumps(space))
    x, y = points(space, 3, 1), points(space, 5)
    distances, v = space.distance(x, y), space.log(x, y)
    assert distances == approx(space.pairwise_distance(x[:, 0], y))
    assert space.exp(x, v) == approx(np.broadcast_to(y, v.shape))
    assert space.inner(x, v, v) == approx(distances**2)
    assert space.transport(x, y, v) == approx(-space.log(y, x))
    assert v == approx((space.geodesic(x, y, 1e-6) - space.geodesic(x, y, -1e-6)) / 2e-6, abs=1e-6)
    assert space.frechet_mean(y[:2]) == approx(space.geodesic(y[0], y[1], 0.5), abs=1e-6)
    assert space.geodesic(x.astype("f4"), y.astype("f4"), 0.5).dtype == np.float32


def test_closed_forms():
    x, y = points(Poincare(), 2)
    assert Poincare().distance(x, y) == approx(np.arccosh(1 + 2 * ((x - y) @ (x - y)) / (1 - x @ x) / (1 - y @ y)))
    assert Poincare().add(x, y) == approx(
        ((1 + 2 * x @ y + y @ y) * x + (1 - x @ x) * y) / (1 + 2 * x @ y + (x @ x) * (y @ y))
    )
    assert Poincare().to_coordinates("klein", x) == approx(2 * x / (1 + x @ x))
    assert Lorentz().exp([1, 0], [0, 2]) == approx([np.cosh(2), np.sinh(2)])
    assert Sphere().exp([0, 1, 0], [1, 0, 0]) == approx([np.sin(1), np.cos(1), 0])


def test_a_result_is_not_its_argument():
    x = np.ones((2, 3))
    assert not np.shares_memory(Euclidean().project(x), x)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: Poincare(-1), "received c = -1"),
        (lambda: Geometry("klein"), "received 'klein'"),
        (lambda: Poincare().distance([2, 0], [0, 0]), "norm 2"),
        (lambda: Poincare().distance([0, 0, 0], [0, 0]), "received shapes"),
        (lambda: Poincare().distance(0.5, 0.1), "along its last axis"),
        (lambda: Sphere().exp([1, 0], [1, 0]), "leaves the tangent space"),
        (lambda: Lorentz().exp([1, 0, 0], [0, 1]), "expected 3 coordinates"),
        (lambda: moebius.logpdf([0, 0], [0, 0], 0.5), "s = 0.5"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(horo.InputError, match=message):
        call()


def test_projection_keeps_the_direction():
    assert Poincare(4).project([[3, 4], [0.1, 0]]) == approx(np.array([[0.3, 0.4], [0.1, 0]]))
    assert np.isfinite(Poincare().radius(Poincare().project(np.float32([3, 4]))))


def test_clamping_is_warned_of():
    with pytest.warns(horo.HoroWarning, match="clamped: 1"):
        Poincare().from_tangent([100.0, 0])


def test_the_moebius_distribution():
    assert integrate.quad(
        lambda r: 2 * np.pi * np.sinh(r) * moebius.pdf([np.tanh(r / 2), 0], [0, 0], 4, measure="volume"), 0, 20
    )[0] == approx(1)
    assert integrate.quad(lambda r: 2 * np.pi * r * moebius.pdf([r, 0], [0, 0], 4), 0, 1)[0] == approx(1)
    draws = moebius.rvs([0, 0, 0], 5, size=4000, random_state=1)
    assert stats.kstest((draws**2).sum(1), stats.beta(1.5, 3).cdf).pvalue > 0.01
    center = points(Lorentz(), 1, dim=2)[0]
    frozen = moebius(center, 8, Lorentz())
    draws = frozen.rvs(20_000, np.random.default_rng(0))
    assert frozen.entropy() == approx(-frozen.logpdf(draws, "volume").mean(), abs=0.03)
    found, s = moebius.fit(draws, geometry=Lorentz())
    assert found == approx(center, abs=0.02) and s == approx(8, rel=0.03)
