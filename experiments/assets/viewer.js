// Replaces each picture of points with one that can be searched and re-centred. Points are complex numbers, [x, y].

/** @typedef {[number, number]} Point */
/**
 * What Plane::json writes.
 * @typedef {{isDisk: boolean, unit: number, coordinates: number[], names: string[], writesNames: boolean,
 *   legend: {name: string, colour: string}[], entries: number[], edges: number[], radii: number[],
 *   contours: number[]}} Plane
 */

const SIDE = 720;
const RADIUS = 350;
const MOST_CIRCLES = 60;

/** @type {(a: Point, b: Point) => Point} */
const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Point, b: Point) => Point} */
const times = (a, b) => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
/** @type {(a: Point, factor: number) => Point} */
const scaled = (a, factor) => [a[0] * factor, a[1] * factor];
/** @type {(a: Point) => Point} */
const conjugate = (a) => [a[0], -a[1]];
/** @type {(a: Point) => number} */
const squaredLength = (a) => a[0] * a[0] + a[1] * a[1];
/** @type {(a: Point, b: Point) => Point} */
const over = (a, b) => scaled(times(a, conjugate(b)), 1 / squaredLength(b));
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The isometry z → turn·(z + shift) / (1 + c·conj(shift)·z), where c is 1 in the disk and 0 in the plane. */
class Isometry {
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

/** Draws a plane on a canvas, after an isometry and a zoom. */
class Drawing {
  /** @param {Plane} plane @param {HTMLCanvasElement} canvas */
  constructor(plane, canvas) {
    this.plane = plane;
    this.count = plane.names.length;
    this.view = new Isometry(plane.isDisk ? 1 : 0);
    this.zoom = 1;
    /** The highlighted point, and the only legend entry that is drawn in colour; -1 for none. */
    this.chosen = -1;
    this.isolated = -1;
    this.x = new Float64Array(this.count);
    this.y = new Float64Array(this.count);
    canvas.width = canvas.height = SIDE * devicePixelRatio;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  /** @param {number} index @returns {Point} */
  point(index) {
    return [this.plane.coordinates[2 * index], this.plane.coordinates[2 * index + 1]];
  }

  /** @param {Point} point @returns {Point} */
  toPixel([x, y]) {
    return [SIDE / 2 + RADIUS * this.zoom * x, SIDE / 2 - RADIUS * this.zoom * y];
  }

  /** @param {Point} pixel @returns {Point} */
  fromPixel([x, y]) {
    return scaled([x - SIDE / 2, SIDE / 2 - y], 1 / (RADIUS * this.zoom));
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
    for (let i = 0; i < this.count; i++) [this.x[i], this.y[i]] = this.toPixel(this.view.apply(this.point(i)));
    this.pen.clearRect(0, 0, SIDE, SIDE);
    if (this.plane.isDisk) this.drawCircle(SIDE / 2, SIDE / 2, RADIUS * this.zoom, "#f8f9fb", "#8b929c");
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

  /** @param {number} index */
  colour(index) {
    const entry = this.plane.entries[index];
    return this.isolated < 0 || this.isolated === entry ? this.plane.legend[entry].colour : "#e3e6ea";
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

  drawPoints() {
    const isPainted = new Uint8Array(SIDE * SIDE);
    const visible = [];
    for (let i = 0; i < this.count; i++) {
      const pixel = Math.floor(this.y[i]) * SIDE + Math.floor(this.x[i]);
      const isIsolated = this.plane.entries[i] === this.isolated;
      if (!this.isInFrame(i) || isPainted[pixel] > Number(isIsolated)) continue;
      isPainted[pixel] = 1 + Number(isIsolated);
      visible.push(i);
    }
    const isOnTop = (/** @type {number} */ i) => Number(this.plane.entries[i] === this.isolated);
    if (this.isolated >= 0) visible.sort((a, b) => isOnTop(a) - isOnTop(b));
    const radius = clamp(100 / Math.sqrt(visible.length), 0.9, 3.5);
    this.pen.globalAlpha = 0.85;
    for (const i of visible) {
      this.pen.fillStyle = this.colour(i);
      if (radius < 1.3) {
        this.pen.fillRect(this.x[i] - radius, this.y[i] - radius, 2 * radius, 2 * radius);
        continue;
      }
      this.pen.beginPath();
      this.pen.arc(this.x[i], this.y[i], radius, 0, 2 * Math.PI);
      this.pen.fill();
    }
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

/**
 * Text goes in as text, never as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function addElement(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** A drawing with its pointer, search box and legend. */
class Viewer {
  /** @param {Plane} plane */
  constructor(plane) {
    this.plane = plane;
    this.element = Object.assign(document.createElement("div"), { className: "viewer" });
    const stage = addElement(this.element, "div", { className: "stage" });
    this.canvas = addElement(stage, "canvas", { tabIndex: 0 });
    this.tip = addElement(stage, "div", { className: "tip", hidden: true });
    this.drawing = new Drawing(plane, this.canvas);
    this.frame = 0;

    const controls = addElement(this.element, "div", { className: "controls" });
    this.addSearch(controls);
    this.addLegend(addElement(controls, "div", { className: "legend" }));
    this.addZoom(addElement(controls, "div", { className: "zoom" }));
    addElement(controls, "p", { textContent: "Point to name. Drag to move, or click a point to centre on it." });
    this.addPointer();
    this.drawing.draw(false);
  }

  redraw(isMoving = false) {
    cancelAnimationFrame(this.frame);
    this.element.ariaBusy = "true";
    this.frame = requestAnimationFrame(() => {
      this.drawing.draw(isMoving);
      this.element.ariaBusy = "false";
    });
  }

  /** Glides along the geodesic to a point, and ends exactly on it. @param {number} index */
  centreOn(index) {
    const { drawing } = this;
    const start = drawing.view;
    const target = drawing.point(index);
    const seen = start.apply(target);
    const distance = start.distanceFromCentre(target);
    const { turn } = start.followedBy(scaled(seen, -1));
    const began = performance.now();
    const glide = () => {
      const fraction = (performance.now() - began) / 350;
      if (fraction >= 1 || distance === 0) {
        drawing.view = new Isometry(start.c, scaled(target, -1), turn);
        return this.redraw();
      }
      const length = this.plane.isDisk ? Math.tanh(fraction * distance / 2) : fraction * distance;
      drawing.view = start.followedBy(scaled(seen, -length / Math.sqrt(squaredLength(seen))));
      drawing.draw(true);
      this.frame = requestAnimationFrame(glide);
    };
    drawing.chosen = index;
    this.tip.hidden = true;
    this.element.ariaBusy = "true";
    cancelAnimationFrame(this.frame);
    glide();
  }

  /** @param {Element} parent */
  addSearch(parent) {
    const box = addElement(parent, "input", { type: "search", placeholder: "Find a point", ariaLabel: "Find a point" });
    const list = addElement(parent, "p", { className: "matches" });
    const lowered = this.plane.names.map((name) => name.toLowerCase());
    box.oninput = () => {
      list.replaceChildren();
      const typed = box.value.trim().toLowerCase();
      if (!typed) return;
      /** @type {number[][]} Exact matches, then prefix matches, then the rest. */
      const ranks = [[], [], []];
      lowered.forEach((name, i) => {
        if (name.includes(typed)) ranks[name === typed ? 0 : name.startsWith(typed) ? 1 : 2].push(i);
      });
      const found = ranks.flat();
      for (const i of found.slice(0, 8)) {
        addElement(list, "button", { textContent: this.plane.names[i], onclick: () => this.centreOn(i) });
      }
      list.append(found.length === 0 ? "No point has such a name." : found.length > 8 ? `${found.length - 8} more` : "");
    };
    box.onkeydown = (event) => {
      if (event.key === "Enter") list.querySelector("button")?.click();
    };
  }

  /** @param {Element} parent */
  addLegend(parent) {
    this.plane.legend.forEach(({ name, colour }, entry) => {
      if (!name) return;
      const button = addElement(parent, "button");
      addElement(button, "span", { className: "swatch" }).style.background = colour;
      button.append(name);
      button.onclick = () => {
        this.drawing.isolated = this.drawing.isolated === entry ? -1 : entry;
        for (const other of parent.children) other.ariaPressed = String(other === button && this.drawing.isolated >= 0);
        this.redraw();
      };
    });
  }

  /** @param {Element} parent */
  addZoom(parent) {
    const { drawing } = this;
    const zoomBy = (/** @type {number} */ factor) => {
      drawing.zoom = clamp(drawing.zoom * factor, 1, 1e4);
      this.redraw();
    };
    const reset = () => {
      Object.assign(drawing, { view: new Isometry(drawing.view.c), chosen: -1 });
      zoomBy(0);
    };
    addElement(parent, "button", { textContent: "+", ariaLabel: "Zoom in", onclick: () => zoomBy(1.6) });
    addElement(parent, "button", { textContent: "−", ariaLabel: "Zoom out", onclick: () => zoomBy(1 / 1.6) });
    addElement(parent, "button", { textContent: "Reset", onclick: reset });
  }

  addPointer() {
    const { canvas, drawing } = this;
    /** @type {(event: PointerEvent) => Point} */
    const pixelOf = (event) => scaled([event.offsetX, event.offsetY], SIDE / canvas.clientWidth);
    // The boundary is infinitely far away, so the dragged point is clamped to just inside it.
    const grip = (/** @type {Point} */ pixel) => {
      const point = drawing.fromPixel(pixel);
      return this.plane.isDisk ? scaled(point, Math.min(1, 0.98 / Math.sqrt(squaredLength(point)))) : point;
    };
    /** @type {{pixel: Point, view: Isometry, hasMoved: boolean} | null} */
    let drag = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      drag = { pixel: pixelOf(event), view: drawing.view, hasMoved: false };
    };
    canvas.onpointermove = (event) => {
      const pixel = pixelOf(event);
      if (!drag) return this.showTip(drawing.nearest(pixel), event);
      drag.hasMoved ||= squaredLength(plus(pixel, scaled(drag.pixel, -1))) > 9;
      if (!drag.hasMoved) return;
      this.tip.hidden = true;
      drawing.view = drag.view.followedBy(scaled(grip(drag.pixel), -1)).followedBy(grip(pixel));
      this.redraw(true);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      const clicked = drag && !drag.hasMoved ? drawing.nearest(pixelOf(event)) : -1;
      drag = null;
      if (clicked >= 0) this.centreOn(clicked);
      else this.redraw();
    };
    canvas.onpointerleave = () => this.tip.hidden = true;
  }

  /** @param {number} index @param {PointerEvent} event */
  showTip(index, event) {
    this.tip.hidden = index < 0;
    if (index < 0) return;
    const { names, legend, entries, unit } = this.plane;
    const distance = unit * this.drawing.view.distanceFromCentre(this.drawing.point(index));
    const lines = [names[index], legend[entries[index]].name, `${distance.toFixed(3)} from the centre`];
    this.tip.textContent = lines.filter(Boolean).join("\n");
    Object.assign(this.tip.style, { left: `${event.offsetX + 14}px`, top: `${event.offsetY + 14}px` });
  }
}

for (const figure of document.querySelectorAll("figure.plane")) {
  const plane = JSON.parse(figure.querySelector("script")?.textContent ?? "");
  figure.querySelector("svg")?.replaceWith(new Viewer(plane).element);
}
