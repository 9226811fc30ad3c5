// Points are complex numbers, [x, y].

/** @typedef {[number, number]} Point */

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Point, b: Point) => Point} */
export const times = (a, b) => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
/** @type {(a: Point, factor: number) => Point} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor];
/** @type {(a: Point) => Point} */
export const conjugate = (a) => [a[0], -a[1]];
/** @type {(a: Point) => number} */
export const squaredLength = (a) => a[0] * a[0] + a[1] * a[1];
/** @type {(a: Point, b: Point) => Point} */
const over = (a, b) => scaled(times(a, conjugate(b)), 1 / squaredLength(b));
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The isometry z → turn·(z + shift) / (1 + c·conj(shift)·z), where c is 1 in the disk and 0 in the plane. */
export class Isometry {
  /** @param {number} c @param {Point} shift @param {Point} turn */
  constructor(c, shift = [0, 0], turn = [1, 0]) {
    this.c = c;
    this.shift = shift;
    this.turn = turn;
  }

  /** @param {Point} z */
  apply(z) {
    // Written in terms of z + shift, to avoid cancellation close to a centre near the boundary.
    const sum = plus(z, this.shift);
    const gap = 1 - this.c * squaredLength(this.shift);
    return times(this.turn, over(sum, plus([gap, 0], scaled(times(conjugate(this.shift), sum), this.c))));
  }

  /**
   * The same for many points, without making an array for each.
   * @param {Float64Array} coordinates @param {(index: number, x: number, y: number) => void} take
   */
  applyToAll(coordinates, take) {
    const { c, shift: [shiftX, shiftY], turn: [turnX, turnY] } = this;
    const gap = 1 - c * squaredLength(this.shift);
    for (let i = 0; 2 * i < coordinates.length; i++) {
      const x = coordinates[2 * i] + shiftX;
      const y = coordinates[2 * i + 1] + shiftY;
      const u = gap + c * (shiftX * x + shiftY * y);
      const v = c * (shiftX * y - shiftY * x);
      const real = (x * u + y * v) / (u * u + v * v);
      const imaginary = (y * u - x * v) / (u * u + v * v);
      take(i, turnX * real - turnY * imaginary, turnX * imaginary + turnY * real);
    }
  }

  /** This, followed by the translation that takes the middle of the picture to `target`. @param {Point} target */
  followedBy(target) {
    const step = over(target, this.turn);
    const twist = plus([1, 0], scaled(times(step, conjugate(this.shift)), this.c));
    const shift = over(plus(this.shift, step), twist);
    if (!(this.c * squaredLength(shift) < 1 - 1e-14)) return this;
    return new Isometry(this.c, shift, times(this.turn, over(twist, conjugate(twist))));
  }

  /** The distance of z from the point in the middle of the picture. @param {Point} z */
  distanceFromCentre(z) {
    const offset = Math.sqrt(squaredLength(plus(z, this.shift)));
    if (this.c === 0) return offset;
    return 2 * Math.asinh(offset / Math.sqrt((1 - squaredLength(z)) * (1 - squaredLength(this.shift))));
  }
}
