// Replaces each picture of points with one that can be searched, re-centred and coloured.
import { Drawing, SIDE } from "./drawing.js";
import { clamp, Isometry, plus, scaled, squaredLength } from "./isometry.js";

/** @import { Plane } from "./drawing.js" */
/** @import { Point } from "./isometry.js" */

/**
 * Text goes in as text, never as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function addElement(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @type {(value: number, digits: number) => string} */
const rounded = (value, digits) => String(Number(value.toPrecision(digits)));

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
    if (plane.colourings.length > 1) this.addColourChoice(controls);
    this.legend = addElement(controls, "div", { className: "legend" });
    this.fillLegend();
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
  addColourChoice(parent) {
    const label = addElement(parent, "label", { textContent: "Colour by" });
    const list = addElement(label, "select");
    for (const { title, legend } of this.plane.colourings) {
      addElement(list, "option", { textContent: title || (legend?.[0].name === "" ? "nothing" : "label") });
    }
    list.onchange = () => {
      this.drawing.colourBy(this.plane.colourings[list.selectedIndex]);
      this.fillLegend();
      this.redraw();
    };
  }

  fillLegend() {
    const parent = this.legend;
    const { legend, colouring: { range } } = this.drawing;
    parent.replaceChildren();
    if (range) {
      const colours = legend.slice(0, -1).map(({ colour }) => colour);
      addElement(parent, "div", { className: "scale" }).style.background = `linear-gradient(to right, ${colours})`;
      const ends = addElement(parent, "div", { className: "ends" });
      for (const end of range) addElement(ends, "span", { textContent: rounded(end, 4) });
    }
    legend.forEach(({ name, colour }, entry) => {
      if (!name || !this.drawing.entries.includes(entry)) return;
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
      zoomBy(this.plane.zoom / drawing.zoom);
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
      const farthest = Math.min(1 - 1e-9, Math.tanh(Math.atanh(0.98) / this.plane.radialFactor));
      return this.plane.isDisk ? scaled(point, Math.min(1, farthest / Math.sqrt(squaredLength(point)))) : point;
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

  /** A point's label, or its step of the scale. @param {number} index */
  valueAt(index) {
    const { legend, entries, colouring: { title, range } } = this.drawing;
    const { name } = legend[entries[index]];
    if (name || !range) return title ? `${title}: ${name}` : name;
    const share = entries[index] / (legend.length - 2);
    const relation = share === 0 ? "≤" : share === 1 ? "≥" : "≈";
    return `${title} ${relation} ${rounded(range[0] + share * (range[1] - range[0]), 3)}`;
  }

  /** @param {number} index @param {PointerEvent} event */
  showTip(index, event) {
    this.tip.hidden = index < 0;
    if (index < 0) return;
    const { names, unit } = this.plane;
    const distance = unit * this.drawing.view.distanceFromCentre(this.drawing.point(index));
    const lines = [names[index], this.valueAt(index), `${distance.toFixed(3)} from the centre`];
    this.tip.textContent = lines.filter(Boolean).join("\n");
    Object.assign(this.tip.style, { left: `${event.offsetX + 14}px`, top: `${event.offsetY + 14}px` });
  }
}

for (const figure of document.querySelectorAll("figure.plane")) {
  const plane = JSON.parse(figure.querySelector("script")?.textContent ?? "");
  figure.querySelector("svg")?.replaceWith(new Viewer(plane).element);
}
