// Drawing on a canvas, in the map's own coordinates.

import { clamp, figure } from "./dom.js";

const INK = "#22262e",
  MUTED = "#626874",
  FAINT = "#22262e80",
  TERRAIN_INK = "#143e0a",
  PAPER = "#ffffff";
// The least side of a cell, in pixels, that has room for each thing.
export const RULED = 7, ARROWED = 13, DIGITS = 19, NUMBERED = 27, FIGURED = 52, LABELLED = 62;
export const SPECK = 2; // Open cells are drawn at least this large.

export class Painter {
  /** Clear the canvas, to draw what a view shows. */
  constructor(canvas, view) {
    Object.assign(this, view.on(canvas));
    const ratio = devicePixelRatio;
    const size = [this.width, this.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    this.context = canvas.getContext("2d");
    this.context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.context.clearRect(0, 0, this.width, this.height);
    this.context.lineJoin = this.context.lineCap = "round";
    this.context.textBaseline = "middle";
    this.thickness = clamp(this.scale / 7, 2.5, 6);
  }

  /** The left, bottom, right and top edge of the cells of a ground that are in sight. */
  visible({ low, high }) {
    const [left, top] = this.toMap(0, 0), [right, bottom] = this.toMap(this.width, this.height);
    return [
      ...[left, bottom].map((edge, i) => Math.max(Math.floor(edge), low[i])),
      ...[right, top].map((edge, i) => Math.min(Math.ceil(edge), high[i])),
    ];
  }

  *cells(ground) {
    const [left, bottom, right, top] = this.visible(ground);
    for (let y = bottom; y < top; y++) for (let x = left; x < right; x++) yield [x, y];
  }

  /** A picture that covers a ground. */
  image(picture, { low, high, block }) {
    const { context, scale } = this, [x, y] = this.toScreen(low[0], high[1]);
    const size = [0, 1].map((i) => (high[i] - low[i]) * scale);
    context.imageSmoothingEnabled = scale * block * devicePixelRatio < 2;
    context.imageSmoothingQuality = "medium"; // Any less, and thin walls vanish when shrunk.
    context.drawImage(picture, x, y, ...size);
    context.beginPath();
    context.rect(x, y, ...size);
    this.#stroke(MUTED, 1);
  }

  /** The lines between cells. */
  rule(ground) {
    const [left, bottom, right, top] = this.visible(ground);
    this.context.beginPath();
    for (let x = left; x <= right; x++) this.#trace([[x, bottom], [x, top]]);
    for (let y = bottom; y <= top; y++) this.#trace([[left, y], [right, y]]);
    this.#stroke(INK + (this.scale < ARROWED ? "12" : "24"), 1);
  }

  /** The numbers of the columns and rows, as many as fit. */
  axes(ground) {
    const [left, bottom, right, top] = this.visible(ground);
    const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((n) => n * this.scale >= 22 + n / 20);
    const [edge, foot] = this.toScreen(left, bottom);
    for (let x = Math.ceil(left / every) * every; x < right; x += every) {
      const at = [this.toScreen(x + 0.5, 0)[0], Math.min(foot + 10, this.height - 8)];
      this.text(x, at, 10.5, MUTED, { halo: true });
    }
    for (let y = Math.ceil(bottom / every) * every; y < top; y += every) {
      const at = [Math.max(edge - 4, 22), this.toScreen(0, y + 0.5)[1]];
      this.text(y, at, 10.5, MUTED, { halo: true, align: "right" });
    }
  }

  line(points, colour, width = this.thickness, { rim = true, dashed = false } = {}) {
    this.context.beginPath();
    this.#trace(points);
    if (rim) this.#stroke(PAPER, width + 2);
    this.context.setLineDash(dashed ? [width, 2 * width] : []);
    this.#stroke(colour, width);
    this.context.setLineDash([]);
  }

  lines(lines, colour, width = this.thickness) {
    this.context.beginPath();
    for (const points of lines) this.#trace(points);
    this.#stroke(colour, width);
  }

  /** A frame around a cell, large enough to see however small that is. */
  outline([x, y], colour) {
    const side = Math.max(this.scale, 9), [across, down] = this.toScreen(x + 0.5, y + 0.5);
    this.context.beginPath();
    this.context.rect(across - side / 2, down - side / 2, side, side);
    this.#stroke(PAPER, 4.5);
    this.#stroke(colour, 2.5);
  }

  /** Some of the cells `x`, `y`, which are too small to be seen in the picture itself. */
  specks({ x, y }, indices, colour) {
    this.context.fillStyle = colour;
    const stride = Math.ceil(indices.length / 10000);
    for (let i = 0; i < indices.length; i += stride) {
      const [across, down] = this.toScreen(x[indices[i]] + 0.5, y[indices[i]] + 0.5);
      this.context.fillRect(across - SPECK / 2, down - SPECK / 2, SPECK, SPECK);
    }
  }

  fill([x, y], colour) {
    this.context.fillStyle = colour;
    this.context.fillRect(...this.toScreen(x, y + 1), this.scale, this.scale);
  }

  mark(point, { colour, letter }) {
    const at = this.toScreen(...point), radius = clamp(this.scale * 0.42, 8, 13);
    this.context.beginPath();
    this.context.arc(...at, radius, 0, 2 * Math.PI);
    this.context.fillStyle = colour;
    this.context.fill();
    this.#stroke(PAPER, 1.5);
    this.text(letter, [at[0], at[1] + 0.5], radius * 1.25, PAPER, { bold: true });
  }

  /** A small arrow in a cell, that points at its parent. */
  arrow([x, y], [toX, toY]) {
    const angle = Math.atan2(toY - y, toX - x), size = Math.min(0.24, 9 / this.scale);
    const at = (turn, length) => [
      x + 0.5 + Math.cos(angle + turn) * length * size,
      y + 0.5 + Math.sin(angle + turn) * length * size,
    ];
    this.context.beginPath();
    this.#trace([at(0, -1), at(0, 1)]);
    this.#trace([at(1.2, 0.6), at(0, 1), at(-1.2, 0.6)]);
    this.#stroke(FAINT, 1.2);
  }

  /** The cost of a cell's terrain, at its top right. */
  terrain([x, y], cost) {
    if (this.scale < DIGITS) return;
    const size = clamp(this.scale / 3.6, 8.5, 15), [right, top] = this.toScreen(x + 1, y + 1);
    this.text(cost, [right - size / 2, top + size * 0.68], size, TERRAIN_INK, { bold: true });
  }

  /** A cell's f at its top left, and g and h along its bottom; or just the one that ranks it. */
  figures(event, { figures, ranksBy }) {
    const { scale } = this, [x, y] = this.toScreen(event.cell[0] + 0.5, event.cell[1] + 0.5);
    const short = (value) => figure(value, value < 100 ? 1 : 0);
    if (scale < FIGURED) {
      return this.text(short(event[ranksBy]), [x, y + scale / 8], scale / 3.1, INK);
    }
    const corners = { f: [-1, -1], g: [-1, 1], h: [1, 1] }, size = clamp(scale / 7.5, 10, 15);
    for (const name of figures) {
      const [side, end] = corners[name], label = scale < LABELLED ? "" : `${name} `;
      const at = [x + side * (scale / 2 - size / 3), y + end * (scale / 2 - size * 0.8)];
      const style = { bold: name === ranksBy, align: side < 0 ? "left" : "right" };
      this.text(label + short(event[name]), at, size, INK, style);
    }
  }

  text(text, at, size, colour, { bold = false, align = "center", halo = false } = {}) {
    const { context } = this;
    context.font = `${bold ? "bold " : ""}${size.toFixed(1)}px system-ui, sans-serif`;
    Object.assign(context, {
      textAlign: align,
      fillStyle: colour,
      strokeStyle: PAPER,
      lineWidth: 3,
    });
    if (halo) context.strokeText(text, ...at);
    context.fillText(text, ...at);
  }

  /** Add a line to the current path, without the points that lie within a pixel of the last. */
  #trace(points) {
    let last, at;
    for (const [x, y] of points) {
      at = this.toScreen(x, y);
      if (!last) this.context.moveTo(...at);
      else if (Math.abs(at[0] - last[0]) + Math.abs(at[1] - last[1]) < 1) continue;
      else this.context.lineTo(...at);
      last = at;
    }
    if (at !== last) this.context.lineTo(...at);
  }

  #stroke(colour, width) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.stroke();
  }
}
