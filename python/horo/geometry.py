"""Geometries, with their operations on arrays, and the Möbius distribution.

Points are rows in the coordinates of embedding.tsv, and tangent vectors have the same ones. Leading axes broadcast.
Results are float32 if the arrays are, and otherwise float64. A point outside the space is refused.

>>> ball = Poincare(c=1.0)
>>> round(float(ball.distance([0, 0], [0.5, 0])), 6)
1.098612
>>> ball.exp([0.1, 0.2], ball.log([0.1, 0.2], [0.5, 0])).round(12) + 0
array([0.5, 0. ])
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import InputError, warn
from ._values import as_numbers
from ._monitor import thread_count
from ._settings import as_yaml, seed_from

__all__ = ["Euclidean", "Geometry", "Lorentz", "Poincare", "Product", "Sphere", "Stereographic", "moebius"]

Array: TypeAlias = NDArray[Any]
Measure: TypeAlias = Literal["ball", "volume"]
Coordinates: TypeAlias = Literal["ball", "hyperboloid", "klein", "half_space"]


class Geometry:
    """Any geometry by its name and options, such as one from a plugin. It may be given as a `geometry` setting."""

    def __init__(self, name: str, *, plugins: Sequence[str | os.PathLike[str]] = (), **options: Any) -> None:
        self.name, self.options, self.plugins = name, options, [os.path.abspath(plugin) for plugin in plugins]
        self._space = _core.Space(as_yaml(self), self.plugins)

    def as_setting(self) -> dict[str, Any]:
        return {"type": self.name, **self.options}

    def distance(self, x: ArrayLike, y: ArrayLike) -> Array:
        return self._op("distance", x, y)

    def pairwise_distance(self, x: ArrayLike, y: ArrayLike | None = None) -> Array:
        """Each row of x against each row of y, or of x itself."""
        return self._op("pairwise_distance", x, x if y is None else y)

    def radius(self, x: ArrayLike) -> Array:
        """The distance from the origin."""
        return self._op("radius", x)

    def exp(self, x: ArrayLike, v: ArrayLike) -> Array:
        """Follows the geodesic from x with the velocity v."""
        return self._op("exp", x, v)

    def log(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The tangent vector at x that `exp` takes to y."""
        return self._op("log", x, y)

    def transport(self, x: ArrayLike, y: ArrayLike, v: ArrayLike) -> Array:
        """Parallel transport of v from x to y."""
        return self._op("transport", x, y, v)

    def inner(self, x: ArrayLike, u: ArrayLike, v: ArrayLike) -> Array:
        """The inner product of two tangent vectors at x."""
        return self._op("inner", x, u, v)

    def from_tangent(self, v: ArrayLike) -> Array:
        """The point at the distance |v| from the origin, in the direction of v. v has d numbers in any geometry."""
        return self._op("from_tangent", v)

    def to_tangent(self, x: ArrayLike) -> Array:
        """The inverse of `from_tangent`, which makes ordinary features of points."""
        return self._op("to_tangent", x)

    def geodesic(self, x: ArrayLike, y: ArrayLike, t: ArrayLike) -> Array:
        """The point a fraction t of the way from x to y."""
        return self._op("geodesic", x, y, t)

    def add(self, x: ArrayLike, y: ArrayLike) -> Array:
        """x ⊕ y, which in hyperbolic space is Möbius addition."""
        return self._op("add", x, y)

    def scalar_mul(self, r: ArrayLike, x: ArrayLike) -> Array:
        return self._op("scalar_mul", r, x)

    def matvec(self, matrix: ArrayLike, x: ArrayLike) -> Array:
        return self._op("matvec", matrix, x)

    def midpoint(self, points: ArrayLike, weights: ArrayLike | None = None) -> Array:
        """The weighted midpoint of some rows, or one for each row of the weights."""
        return self._op("midpoint", points, _weights(points, weights))

    def frechet_mean(self, points: ArrayLike, weights: ArrayLike | None = None) -> Array:
        """The point with the least weighted sum of squared distances to them."""
        return self._op("frechet_mean", points, _weights(points, weights))

    def __repr__(self) -> str:
        named = [repr(self.name)] if type(self) is Geometry else []
        return (
            f"{type(self).__name__}({', '.join(named + [f'{key}={value!r}' for key, value in self.options.items()])})"
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Geometry) and self.as_setting() == other.as_setting()

    def __hash__(self) -> int:
        return hash(self.name)

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "plugins": self.plugins, **self.options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Geometry.__init__(self, **state)

    def _op(self, op: str, *values: Any, first: tuple[Any, ...] = ()) -> Array:
        arrays = [as_numbers(value) for value in values]
        # As in NumPy, a plain number does not widen the result.
        dtype = np.result_type(*(array for array in arrays if array.ndim > 0), np.float32)
        self._space.threads = thread_count(None)
        before = self._space.clamped_points()
        result = getattr(self._space, op)(*first, *(array.astype(dtype, copy=False) for array in arrays))
        if clamped := self._space.clamped_points() - before:
            warn(f"{op}: points went past the boundary of {dtype}, and were clamped: {clamped}")
        is_input = any(np.may_share_memory(result, array) for array in arrays)
        return (result.copy() if is_input else result)[()]  # type: ignore[no-any-return]


def _weights(points: ArrayLike, weights: ArrayLike | None) -> ArrayLike:
    return np.ones(np.shape(points)[:-1][-1:], np.float32) if weights is None else weights


class _Conformal(Geometry):
    """A geometry whose points have d coordinates, in which angles are true."""

    def exp0(self, v: ArrayLike) -> Array:
        """`exp` at the origin. In a ball its result lies at the distance 2|v|, as in the papers."""
        return self._op("exp0", v)

    def log0(self, x: ArrayLike) -> Array:
        return self._op("log0", x)

    def project(self, x: ArrayLike) -> Array:
        """Brings rows that lie outside the space into it."""
        return self._op("project", x)


class _Hyperbolic(Geometry):
    @property
    def c(self) -> float:
        return float(self.options["c"])

    def to_coordinates(self, coordinates: Coordinates, x: ArrayLike) -> Array:
        """The same points in another model of hyperbolic space.

        >>> Poincare().to_coordinates("hyperboloid", [0.5, 0]).round(4)
        array([1.6667, 1.3333, 0.    ])
        """
        return self._op("to_coordinates", x, first=(coordinates,))

    def from_coordinates(self, coordinates: Coordinates, values: ArrayLike) -> Array:
        return self._op("from_coordinates", values, first=(coordinates,))


class Euclidean(_Conformal):
    def __init__(self) -> None:
        super().__init__("euclidean")


class Poincare(_Conformal, _Hyperbolic):
    """The Poincaré ball of curvature -c, whose radius is 1 / √c."""

    def __init__(self, c: float = 1.0) -> None:
        super().__init__("poincare", c=c)


class Lorentz(_Hyperbolic):
    """The hyperboloid of curvature -c. Points and vectors have d + 1 coordinates, with time first."""

    def __init__(self, c: float = 1.0) -> None:
        super().__init__("lorentz", c=c)


class Sphere(Geometry):
    """The sphere of curvature k and radius 1 / √k, in d + 1 coordinates. The origin is on the first axis."""

    def __init__(self, k: float = 1.0) -> None:
        super().__init__("sphere", k=k)


class Stereographic(_Conformal):
    """Curvature k of either sign: the Poincaré ball below 0, and a projected sphere above."""

    def __init__(self, k: float = -1.0) -> None:
        super().__init__("stereographic", k=k)


class Product(Geometry):
    """Geometries side by side, each with its dimension. A point joins the coordinates of its factors.

    >>> space = Product([(Poincare(), 2), (Sphere(), 1)])
    >>> round(float(space.distance([0, 0, 1, 0], [0, 0, 0, 1])), 6)
    1.570796
    """

    def __init__(self, factors: Sequence[tuple[Geometry, int]]) -> None:
        if not all(isinstance(factor, tuple | list) and isinstance(factor[0], Geometry) for factor in factors):
            raise InputError(f"Product: received {factors!r}, expected pairs of a geometry and its dimension")
        super().__init__(
            "product",
            factors=[{**space.as_setting(), "dim": dim} for space, dim in factors],
            plugins=[plugin for space, _ in factors for plugin in space.plugins],
        )


def _of_result(stored: dict[str, Any], settings: dict[str, str], plugins: Sequence[os.PathLike[str]]) -> Geometry:
    """From the part `geometry` of result.json. The run's settings have the options of a plugin's geometry."""

    def space(name: str, k: float, prefix: str) -> Geometry:
        if name in ("poincare", "lorentz"):
            return (Poincare if name == "poincare" else Lorentz)(-k)
        if name in ("sphere", "stereographic"):
            return (Sphere if name == "sphere" else Stereographic)(k)
        if name == "euclidean":
            return Euclidean()
        own = {key.removeprefix(prefix): value for key, value in settings.items() if key.startswith(prefix)}
        options = {key: value for key, value in own.items() if key not in ("type", "dim") and value != "null"}
        return Geometry(name, plugins=plugins, **options)

    if stored.get("factors"):
        return Product(
            [
                (space(factor["type"], factor["curvature"], f"geometry.factors.{i}."), factor["dim"])
                for i, factor in enumerate(stored["factors"])
            ]
        )
    return space(stored["type"] if stored["embeds_points"] else "euclidean", -stored["embedding_c"], "geometry.")


@dataclass(frozen=True, eq=False)
class FrozenMoebius:
    """What `moebius(center, s)` returns."""

    center: ArrayLike
    s: ArrayLike
    geometry: Geometry

    def logpdf(self, x: ArrayLike, measure: Measure = "ball") -> Array:
        """With respect to the ball's coordinates, as `Mixture` scores points, or to the volume of hyperbolic space."""
        if measure not in ("ball", "volume"):
            raise InputError(f"measure: received {measure!r}, expected 'ball' or 'volume'")
        return self.geometry._op("moebius_logpdf", x, self.center, self.s, first=(measure == "ball",))

    def pdf(self, x: ArrayLike, measure: Measure = "ball") -> Array:
        return np.asarray(np.exp(self.logpdf(x, measure)))[()]

    def entropy(self) -> Array:
        """With respect to the volume, and so the same at any centre."""
        return self.geometry._op("moebius_entropy", self.center, self.s)

    def rvs(self, size: int | tuple[int, ...] | None = None, random_state: Any = None) -> Array:
        shape = () if size is None else tuple(np.atleast_1d(size))
        if min(shape, default=1) < 1:
            raise InputError(f"size: received {size}, expected at least 1")
        seed = seed_from(np.random.default_rng() if random_state is None else random_state)
        draws = self.geometry._op("moebius_rvs", self.center, self.s, first=(int(np.prod(shape)), seed))
        return draws.reshape(*shape, *draws.shape[1:])


class MoebiusFamily:
    """The Möbius distribution (Jaćimović 2025) on the ball or the hyperboloid, used as those of scipy.stats are.

    The concentration s must be above d - 1.

    >>> points = moebius.rvs([0.3, 0.1], 20, size=5000, random_state=0)
    >>> center, s = moebius.fit(points)
    >>> center.round(1), round(s, -1)
    (array([0.3, 0.1]), 20.0)
    >>> moebius(center, s).logpdf(points).shape
    (5000,)
    """

    def __call__(self, center: ArrayLike, s: ArrayLike, geometry: Geometry | None = None) -> FrozenMoebius:
        return FrozenMoebius(center, s, geometry or Poincare())

    def logpdf(
        self, x: ArrayLike, center: ArrayLike, s: ArrayLike, geometry: Geometry | None = None, measure: Measure = "ball"
    ) -> Array:
        return self(center, s, geometry).logpdf(x, measure)

    def pdf(
        self, x: ArrayLike, center: ArrayLike, s: ArrayLike, geometry: Geometry | None = None, measure: Measure = "ball"
    ) -> Array:
        return self(center, s, geometry).pdf(x, measure)

    def entropy(self, center: ArrayLike, s: ArrayLike, geometry: Geometry | None = None) -> Array:
        return self(center, s, geometry).entropy()

    def rvs(
        self,
        center: ArrayLike,
        s: ArrayLike,
        geometry: Geometry | None = None,
        size: int | tuple[int, ...] | None = None,
        random_state: Any = None,
    ) -> Array:
        return self(center, s, geometry).rvs(size, random_state)

    def fit(
        self, points: ArrayLike, weights: ArrayLike | None = None, geometry: Geometry | None = None
    ) -> tuple[Array, float]:
        """The centre and the s of greatest likelihood."""
        arrays = (as_numbers(each).astype(np.float64, copy=False) for each in (points, _weights(points, weights)))
        center, s = (geometry or Poincare())._space.moebius_fit(*arrays)
        return center, s


moebius = MoebiusFamily()
