// One search on its map.

import { count, element, figure } from "./dom.js";
import { integers, Search } from "./search.js";
import { ARROWED, FIGURED, NUMBERED, Painter, RULED, SPECK } from "./paint.js";

/** "#rrggbb" as the 32 bits of an opaque pixel. */
function pixelOf(colour) {
  const bytes = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(new Uint8Array([...bytes, 255]).buffer)[0];
}

/** The map, as rows of pixels from the top. A pixel is a square of cells, `block` wide. */
class Ground {
  static async unpack(data) {
    const [layers, ...channels] = await Promise.all([data.layers, ...data.colours].map(integers));
    const bytes = new Uint8Array(4 * layers.length).fill(255);
    channels.forEach((values, channel) => {
      for (let i = 0; i < values.length; i++) bytes[4 * i + channel] = values[i];
    });
    const terrain = data.terrain && await integers(data.terrain);
    const { width, height, block, metres, corner: low } = data;
    const high = [low[0] + width * block, low[1] + height * block];
    const shape = { width, height, block, metres, low, high };
    return Object.assign(new Ground(), shape, {
      layers,
      terrain,
      pixels: new Uint32Array(bytes.buffer),
    });
  }

  /** The index of a cell's pixel, or -1 if it has none. */
  pixel(x, y) {
    const { low, high, block } = this;
    if (x < low[0] || x >= high[0] || y < low[1] || y >= high[1]) return -1;
    return Math.floor((high[1] - 1 - y) / block) * this.width + Math.floor((x - low[0]) / block);
  }

  /** What it costs to walk over a cell. */
  cost(cell) {
    return this.terrain?.[this.pixel(...cell)] ?? 1;
  }

  /** Where a cell's centre is, in words; nothing in a maze, whose cells are its metres. */
  place([x, y]) {
    if (!this.metres) return "";
    const [origin, across, up] = this.metres;
    const at = origin.map((start, i) => figure(start + (x + 0.5) * across[i] + (y + 0.5) * up[i]));
    return `at (${at.join(", ")}) m`;
  }
}

export class Panel {
  #picture = element("canvas");
  #painted;

  constructor() {
    this.canvas = element("canvas", { role: "img" });
    this.heading = element("b");
    this.status = element("span", { className: "hint" });
    const caption = element("figcaption", {}, this.heading, this.status);
    this.element = element("figure", {}, caption, this.canvas);
  }

  static async unpack(scene) {
    const ground = await Ground.unpack(scene);
    return { scene, ground, search: scene.search && await Search.unpack(scene.search, ground) };
  }

  /** Show what `unpack` gave, in these colours. */
  show(unpacked, { layers, shades }) {
    Object.assign(this, unpacked, { layers });
    this.shades = shades.map(({ open, closed }) => Uint32Array.from([open, ...closed], pixelOf));
    const { width, height } = this.ground;
    Object.assign(this.#picture, { width, height });
    this.image = new ImageData(width, height);
    this.#painted = null;
    this.heading.textContent = this.scene.title;
    this.canvas.ariaLabel = `${this.scene.title}: ${this.scene.caption}`;
  }

  get finished() {
    return !this.search || this.search.step === this.search.steps;
  }

  /** The layer of the map under a cell, such as `layers.wall`. Free ground has none. */
  layerAt(cell) {
    const id = this.ground.layers[this.ground.pixel(...cell)];
    return Object.values(this.layers).find((layer) => layer.id === id);
  }

  /** Draw the search after so many steps, and the route to the cell in focus. */
  draw(view, step, focus) {
    const { ground, scene, layers } = this;
    this.search?.seek(step);
    const search = scene.tree ? null : this.search; // A search over poses has arcs, not cells.
    this.status.textContent = this.finished
      ? scene.caption.replaceAll(/(?<=\d) /g, "\u00a0") // A number stays with its unit.
      : `step ${count(step)} of ${count(this.search.steps)}`;

    const painter = this.painter = new Painter(this.canvas, view);
    painter.image(this.#paint(), ground);
    if (painter.scale >= RULED) painter.rule(ground);
    if (search && painter.scale < SPECK) {
      painter.specks(search.opened, search.waiting, layers.open.colour);
    }
    const cells = painter.scale >= ARROWED ? [...painter.cells(ground)] : [];
    const reached = cells.map((cell) => search?.at(...cell)).filter(Boolean);
    for (const cell of cells) {
      if (ground.cost(cell) > 1) painter.terrain(cell, ground.cost(cell));
    }
    this.showsRanks = search && painter.scale >= NUMBERED && painter.scale < FIGURED;
    this.showsArrows = search && painter.scale >= ARROWED && !this.showsRanks;

    if (scene.tree) this.#drawTree(painter);
    if (this.finished) painter.lines(scene.bodies, layers.body.colour, 1);
    const route = !this.finished && search?.current;
    const line = this.finished ? scene.path ?? [] : route ? [...search.route(route)] : [];
    const crossed = new Set(cells.length ? line.map((at) => String(at.map(Math.floor))) : []);
    for (const { cell, parent } of this.showsArrows ? reached : []) {
      if (parent && !crossed.has(String(cell))) painter.arrow(cell, search.event(parent).cell);
    }
    painter.line(line, (route ? layers.route : layers.path).colour);
    if (this.finished) painter.lines(scene.reverse, layers.reverse.colour);
    if (route) painter.outline(route.cell, layers.route.colour);
    for (const event of painter.scale >= NUMBERED ? reached : []) {
      if (!this.showsRanks || !crossed.has(String(event.cell))) painter.figures(event, search);
    }
    if (focus && ground.pixel(...focus) >= 0) {
      const event = search?.at(...focus);
      if (event) painter.line(search.route(event), layers.wall.colour, 2, { dashed: true });
      painter.outline(focus, layers.wall.colour);
    }
    for (const [name, point] of Object.entries(scene.marks)) painter.mark(point, layers[name]);
    if (view.axes) painter.axes(ground);
  }

  /** The arcs that are closed, and the branch that leads to the newest. */
  #drawTree(painter) {
    const { scene: { tree: { arcs, parents } }, search: { step }, layers } = this;
    painter.lines(arcs.slice(0, step), layers.tree.colour, 1);
    const branch = [];
    for (let i = step - 1; i >= 0 && parents[i] !== i; i = parents[i]) branch.push(arcs[i]);
    if (!this.finished) painter.lines(branch, layers.route.colour);
  }

  /** The ground with its open and closed cells, a pixel each. */
  #paint() {
    const step = this.search?.step;
    if (this.#painted === step) return this.#picture;
    this.#painted = step;
    const pixels = new Uint32Array(this.image.data.buffer);
    pixels.set(this.ground.pixels);
    if (this.search && !this.scene.tree) {
      const { shades, search: { latest, steps }, ground: { layers, terrain } } = this;
      const wall = this.layers.wall.id, perStep = (shades[0].length - 2) / steps;
      for (let i = 0; i < latest.length; i++) {
        const id = latest[i];
        if (!id || layers[i] === wall) continue;
        pixels[i] = shades[terrain ? terrain[i] : 0][id > 0 ? 0 : (1 - id * perStep) | 0];
      }
    }
    this.#picture.getContext("2d").putImageData(this.image, 0, 0);
    return this.#picture;
  }
}
