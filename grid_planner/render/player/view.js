// Which part of the map the panels show. They share one view, so they zoom and pan together.

import { clamp } from "./dom.js";

const LARGEST_CELL = 120; // CSS pixels.
const MARGIN = 8, AXES = 16;

/** Points of the map are in cell lengths, with y upwards. */
export class View {
  zoom = 1;

  /** Cover these grounds. The view stays as it is if they are about the same as before. */
  cover(grounds) {
    const [left, bottom] = [0, 1].map((i) => Math.min(...grounds.map((each) => each.low[i])));
    const [right, top] = [0, 1].map((i) => Math.max(...grounds.map((each) => each.high[i])));
    const resized = this.width !== right - left || this.height !== top - bottom;
    Object.assign(this, { left, bottom, width: right - left, height: top - bottom });
    this.axes = grounds[0].metres ? 0 : AXES;
    if (resized) this.fit();
  }

  fit() {
    this.zoom = 1;
    this.x = this.left + this.width / 2;
    this.y = this.bottom + this.height / 2;
  }

  /** The pixels per cell at which the whole map fits into so much room. */
  fitted(width, height) {
    const edge = 2 * MARGIN + this.axes;
    const scale = Math.min((width - edge) / this.width, (height - edge) / this.height);
    return clamp(scale, 1e-3, LARGEST_CELL);
  }

  /** How this view lies on a canvas. */
  on({ clientWidth: width, clientHeight: height }) {
    const scale = this.fitted(width, height) * this.zoom;
    const left = (width + this.axes) / 2 - this.x * scale;
    const bottom = (height - this.axes) / 2 + this.y * scale;
    return {
      width,
      height,
      scale,
      toScreen: (x, y) => [left + x * scale, bottom - y * scale],
      toMap: (x, y) => [(x - left) / scale, (bottom - y) / scale],
    };
  }

  /** Zoom by a factor, and keep a point of the map where it is on the canvas. */
  magnify(canvas, factor, [x, y] = [this.x, this.y]) {
    const most = LARGEST_CELL / this.fitted(canvas.clientWidth, canvas.clientHeight);
    const zoom = clamp(this.zoom * factor, 1, most), share = 1 - this.zoom / zoom;
    this.zoom = zoom;
    this.pan((x - this.x) * share, (y - this.y) * share);
  }

  pan(dx, dy) {
    if (this.zoom === 1) return this.fit();
    this.x = clamp(this.x + dx, this.left, this.left + this.width);
    this.y = clamp(this.y + dy, this.bottom, this.bottom + this.height);
  }
}
