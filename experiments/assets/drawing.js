import { clamp, conjugate, Isometry, scaled, squaredLength, times } from "./isometry.js";

/** @import { Point } from "./isometry.js" */
/**
 * What Plane::json writes. `coordinates` and `entries` are arrays of float64 and of bytes, in base64.
 * @typedef {{name: string, colour: string}[]} Legend
 * @typedef {{title: string, entries: string, legend?: Legend, range?: [number, number]}} Colouring
 * @typedef {{isDisk: boolean, unit: number, zoom: number, radialFactor: number, ringStep: number, coordinates: string,
 *   names: string[], writesNames: boolean, colourings: Colouring[], scale: Legend, edges: number[], radii: number[],
 *   contours: number[]}} Plane
 */

export const SIDE = 720;
const RADIUS = 350;
const MOST_CIRCLES = 60;
const FADED = "#e3e6ea";

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

/** tanh(factor · atanh(radius)) / radius. @param {number} radius @param {number} factor */
function radialScale(radius, factor) {
  if (factor === 1 || radius === 0) return factor;
  const power = (Math.max(0, 1 - radius) / (1 + radius)) ** factor;
  return (1 - power) / (1 + power) / radius;
}

/** Draws a plane on a canvas, after an isometry, a radial view and a zoom. */
export class Drawing {
  /** @param {Plane} plane @param {HTMLCanvasElement} canvas */
  constructor(plane, canvas) {
    this.plane = plane;
    this.count = plane.names.length;
    this.view = new Isometry(plane.isDisk ? 1 : 0);
    this.zoom = plane.zoom;
    this.coordinates = new Float64Array(bytesOf(plane.coordinates).buffer);
    this.colouring = plane.colourings[0];
    this.entries = bytesOf(this.colouring.entries);
    /** The highlighted point, and the only legend entry that is drawn in colour; -1 for none. */
    this.chosen = -1;
    this.isolated = -1;
    this.x = new Float64Array(this.count);
    this.y = new Float64Array(this.count);
    canvas.width = canvas.height = SIDE * devicePixelRatio;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  /** @param {Colouring} colouring */
  colourBy(colouring) {
    Object.assign(this, { colouring, entries: bytesOf(colouring.entries), isolated: -1 });
  }

  get legend() {
    return this.colouring.legend ?? this.plane.scale;
  }

  /** @param {number} index @returns {Point} */
  point(index) {
    return [this.coordinates[2 * index], this.coordinates[2 * index + 1]];
  }

  /** @param {Point} point @returns {Point} */
  toPixel([x, y]) {
    const scale = this.scaleAt(x, y);
    return [SIDE / 2 + scale * x, SIDE / 2 - scale * y];
  }

  /** @param {number} x @param {number} y */
  scaleAt(x, y) {
    return RADIUS * this.zoom * radialScale(Math.sqrt(x * x + y * y), this.plane.radialFactor);
  }

  /** @param {Point} pixel @returns {Point} */
  fromPixel([x, y]) {
    const point = scaled([x - SIDE / 2, SIDE / 2 - y], 1 / (RADIUS * this.zoom));
    return scaled(point, radialScale(Math.hypot(...point), 1 / this.plane.radialFactor));
  }

  /** The point under the pointer, or -1. @param {Point} pixel */
  nearest([x, y]) {
    let found = -1;
    let least = 9 ** 2;
    for (let i = 0; i < this.count; i++) {
      const square = (this.x[i] - x) ** 2 + (this.y[i] - y) ** 2;
      if (square < least) [found, least] = [i, square];
    }
    return found;
  }

  /** @param {boolean} isMoving whether to thin out the edges, for speed */
  draw(isMoving) {
    this.view.applyToAll(this.coordinates, (i, x, y) => {
      const scale = this.scaleAt(x, y);
      this.x[i] = SIDE / 2 + scale * x;
      this.y[i] = SIDE / 2 - scale * y;
    });
    this.pen.clearRect(0, 0, SIDE, SIDE);
    if (this.plane.isDisk) this.drawCircle(SIDE / 2, SIDE / 2, RADIUS * this.zoom, "#f8f9fb", "#8b929c");
    this.drawRings();
    this.drawEdges(isMoving ? 2000 : 20000);
    this.drawRadii();
    this.drawPoints();
    this.drawContours();
    this.drawNames();
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} fill @param {string} stroke */
  drawCircle(x, y, radius, fill, stroke) {
    Object.assign(this.pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: 1, globalAlpha: 1 });
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
    this.pen.stroke();
  }

  // Circles of equal distance from the middle, while they are far enough apart to be labelled.
  drawRings() {
    const { isDisk, ringStep, unit } = this.plane;
    for (let ring = 1, before = 0; ringStep > 0; ring++) {
      const distance = ring * ringStep / unit;
      const radius = this.toPixel([isDisk ? Math.tanh(distance / 2) : distance, 0])[0] - SIDE / 2;
      if (radius > SIDE / 2 || radius - before < 13) return;
      before = radius;
      this.drawCircle(SIDE / 2, SIDE / 2, radius, "transparent", "#d3d8df");
      Object.assign(this.pen, { fillStyle: "#777", font: "10px Helvetica, Arial, sans-serif" });
      const text = String(Number((ring * ringStep).toPrecision(3)));
      this.pen.fillText(text, (SIDE - this.pen.measureText(text).width) / 2, SIDE / 2 - radius + 11);
    }
  }

  /** @param {number} entry */
  colourOfEntry(entry) {
    return this.isolated < 0 || this.isolated === entry ? this.legend[entry].colour : FADED;
  }

  /** @param {number} index */
  colour(index) {
    return this.colourOfEntry(this.entries[index]);
  }

  /** @param {number} index */
  isInFrame(index) {
    return this.x[index] >= 0 && this.x[index] < SIDE && this.y[index] >= 0 && this.y[index] < SIDE;
  }

  /** @param {number} from @param {number} to */
  strokeGeodesic(from, to) {
    const { pen, x, y } = this;
    const p = this.fromPixel([x[from], y[from]]);
    const q = this.fromPixel([x[to], y[to]]);
    const twiceCross = 2 * times(conjugate(p), q)[1];
    // The centre of the circle through p and q that meets the boundary at right angles.
    const [a, b] = [1 + squaredLength(p), 1 + squaredLength(q)];
    const centreX = SIDE / 2 + RADIUS * this.zoom * (a * q[1] - b * p[1]) / twiceCross;
    const centreY = SIDE / 2 - RADIUS * this.zoom * (b * p[0] - a * q[0]) / twiceCross;
    const radius = Math.hypot(x[from] - centreX, y[from] - centreY);
    pen.beginPath();
    if (this.plane.isDisk && radius < Math.min(1e5, (x[from] - x[to]) ** 2 + (y[from] - y[to]) ** 2)) {
      const [start, end] = [from, to].map((i) => Math.atan2(y[i] - centreY, x[i] - centreX));
      pen.arc(centreX, centreY, radius, start, end, twiceCross < 0);
    } else {
      pen.moveTo(x[from], y[from]);
      pen.lineTo(x[to], y[to]);
    }
    pen.stroke();
  }

  /** @param {number} most */
  drawEdges(most) {
    const { edges } = this.plane;
    const visible = [];
    const own = [];
    for (let i = 0; i < edges.length; i += 2) {
      const [from, to] = [edges[i], edges[i + 1]];
      const length = Math.abs(this.x[from] - this.x[to]) + Math.abs(this.y[from] - this.y[to]);
      if (from === this.chosen || to === this.chosen) own.push(i);
      else if (length > 2 && (this.isInFrame(from) || this.isInFrame(to))) visible.push(i);
    }
    const stride = Math.ceil(visible.length / most);
    Object.assign(this.pen, { lineWidth: 0.7, globalAlpha: clamp(18 / Math.sqrt(visible.length), 0.08, 0.6) });
    for (let k = 0; k < visible.length; k += stride) {
      this.pen.strokeStyle = this.colour(edges[visible[k]]);
      this.strokeGeodesic(edges[visible[k]], edges[visible[k] + 1]);
    }
    Object.assign(this.pen, { lineWidth: 1, globalAlpha: 0.7, strokeStyle: "#1d232b" });
    for (const i of own.slice(0, most)) this.strokeGeodesic(edges[i], edges[i + 1]);
  }

  drawContours() {
    const { contours } = this.plane;
    Object.assign(this.pen, { lineWidth: 1, globalAlpha: 1, strokeStyle: "#1d232b" });
    this.pen.beginPath();
    for (let i = 0; i < contours.length; i += 4) {
      this.pen.moveTo(...this.toPixel(this.view.apply([contours[i], contours[i + 1]])));
      this.pen.lineTo(...this.toPixel(this.view.apply([contours[i + 2], contours[i + 3]])));
    }
    this.pen.stroke();
  }

  // A hyperbolic circle is also a Euclidean circle, whose centre lies nearer the origin.
  drawRadii() {
    const { c } = this.view;
    for (let i = 0, drawn = 0; i < this.plane.radii.length && (drawn < MOST_CIRCLES || i <= this.chosen); i++) {
      const point = this.fromPixel([this.x[i], this.y[i]]);
      const atOrigin = c > 0 ? Math.tanh(this.plane.radii[i] / 2) : this.plane.radii[i];
      const shrink = 1 / (1 - c * atOrigin ** 2 * squaredLength(point));
      const radius = RADIUS * this.zoom * atOrigin * (1 - c * squaredLength(point)) * shrink;
      if (radius < 3 || !this.isInFrame(i) || (drawn++ >= MOST_CIRCLES && i !== this.chosen)) continue;
      const [x, y] = this.toPixel(scaled(point, (1 - c * atOrigin ** 2) * shrink));
      this.drawCircle(x, y, radius, this.colour(i) + "14", this.colour(i) + "99");
    }
  }

  // At most one point for each pixel, with those of an isolated entry last.
  visiblePoints() {
    const isPainted = new Uint8Array(SIDE * SIDE);
    /** @type {number[][]} */
    const layers = [[], []];
    for (let i = 0; i < this.count; i++) {
      const pixel = Math.floor(this.y[i]) * SIDE + Math.floor(this.x[i]);
      const layer = Number(this.entries[i] === this.isolated);
      if (!this.isInFrame(i) || isPainted[pixel] > layer) continue;
      isPainted[pixel] = 1 + layer;
      layers[layer].push(i);
    }
    return layers[0].concat(layers[1]);
  }

  drawPoints() {
    const visible = this.visiblePoints();
    const radius = clamp(100 / Math.sqrt(visible.length), 0.9, 3.5);
    this.pen.globalAlpha = 0.85;
    if (radius < 1.3) return this.paintPixels(visible, radius);
    for (const i of visible) {
      this.pen.fillStyle = this.colour(i);
      this.pen.beginPath();
      this.pen.arc(this.x[i], this.y[i], radius, 0, 2 * Math.PI);
      this.pen.fill();
    }
  }

  /** Square dots, without a call to the canvas for each. @param {number[]} points @param {number} radius */
  paintPixels(points, radius) {
    const side = this.pen.canvas.width;
    const density = side / SIDE;
    const size = Math.round(2 * radius * density);
    const image = this.image ??= new ImageData(side, side);
    const pixels = new Uint32Array(image.data.buffer).fill(0);
    const channels = (/** @type {string} */ colour) => [1, 3, 5].map((k) => parseInt(colour.slice(k, k + 2), 16));
    const bytes = new Uint8Array(this.legend.flatMap((_, entry) => [...channels(this.colourOfEntry(entry)), 255]));
    const colours = new Uint32Array(bytes.buffer);
    for (const i of points) {
      const left = clamp(Math.round((this.x[i] - radius) * density), 0, side - size);
      const top = clamp(Math.round((this.y[i] - radius) * density), 0, side - size);
      for (let y = top; y < top + size; y++) {
        for (let x = left; x < left + size; x++) pixels[y * side + x] = colours[this.entries[i]];
      }
    }
    // putImageData would replace what is already drawn.
    const layer = this.layer ??= new OffscreenCanvas(side, side);
    layer.getContext("2d")?.putImageData(image, 0, 0);
    this.pen.drawImage(layer, 0, 0, SIDE, SIDE);
  }

  // The points are sorted by prominence. Those away from the boundary are named first.
  *nameCandidates() {
    if (this.chosen >= 0) yield this.chosen;
    if (!this.plane.writesNames) return;
    for (const limit of this.plane.isDisk ? [0.97, 2] : [Infinity]) {
      for (let i = 0, tried = 0; i < this.count && tried < 1000; i++) {
        if (!this.isInFrame(i) || squaredLength(this.fromPixel([this.x[i], this.y[i]])) > limit ** 2) continue;
        tried++;
        yield i;
      }
    }
  }

  drawNames() {
    /** @type {{left: number, right: number, y: number}[]} */
    const taken = [];
    this.pen.font = "12px Helvetica, Arial, sans-serif";
    for (const i of this.nameCandidates()) {
      const [x, y, whole] = [this.x[i], this.y[i], this.plane.names[i]];
      const name = whole.length > 40 ? whole.slice(0, 40) + "…" : whole;
      const width = this.pen.measureText(name).width + 7;
      const left = x + width < SIDE ? x : x - width;
      if (taken.some((box) => left < box.right + 8 && box.left < left + width + 8 && Math.abs(y - box.y) < 15)) continue;
      this.drawCircle(x, y, i === this.chosen ? 5 : 3, "#1d232b", "#fff");
      Object.assign(this.pen, { lineWidth: 3, lineJoin: "round" });
      this.pen.strokeText(name, left === x ? x + 7 : left, y + 4);
      this.pen.fillText(name, left === x ? x + 7 : left, y + 4);
      if (taken.push({ left, right: left + width, y }) === 45) break;
    }
  }
}
