// One search on its map.

import { count, element, figure } from "./dom.js";
import { integers, Search } from "./search.js";
import { Tree } from "./tree.js";
import { ARROWED, FIGURED, NUMBERED, Painter, RULED, SPECK } from "./paint.js";

const MOST_ARCS = 10000; // More would make scrubbing slow.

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
    return `at (${at.join(", ")})\u00a0m`;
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
    const overPoses = Boolean(scene.search?.poses);
    const search = scene.search && await (overPoses ? Tree : Search).unpack(scene.search, ground);
    return { scene, ground, search, overPoses };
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
    const { ground, search, scene, layers, overPoses } = this;
    search?.seek(step);
    this.status.textContent = this.finished
      ? scene.caption.replaceAll(/(?<=\d) /g, "\u00a0") // A number stays with its unit.
      : `step ${count(step)} of ${count(search.steps)}`;

    const painter = this.painter = new Painter(this.canvas, view);
    const current = !this.finished && search.current;
    const line = this.finished ? scene.path ?? [] : current ? [...search.route(current)] : [];
    const cells = painter.scale >= ARROWED ? [...painter.cells(ground)] : [];
    painter.image(this.#paint(), ground);
    if (painter.scale >= RULED) painter.rule(ground);
    for (const cell of cells) if (ground.cost(cell) > 1) painter.terrain(cell, ground.cost(cell));
    this.showsRanks = this.showsArrows = false;
    const arcColour = layers.tree.colour + (this.finished ? "70" : ""); // Faint behind the bodies.
    if (overPoses) painter.lines(search.closedArcs(MOST_ARCS), arcColour, 1);
    else if (search) this.#drawFigures(painter, cells, line);

    if (this.finished) painter.lines(scene.bodies, layers.body.colour, 1.25);
    painter.line(line, (current ? layers.route : layers.path).colour);
    if (this.finished) painter.lines(scene.reverse, layers.reverse.colour);
    if (current) this.#outline(painter, current, layers.route.colour);
    if (focus && ground.pixel(...focus) >= 0) {
      const event = search?.at(...focus);
      if (event) painter.line(search.route(event), layers.wall.colour, 2, { dashed: true });
      this.#outline(painter, event ?? { cell: focus }, layers.wall.colour);
    }
    for (const [name, point] of Object.entries(scene.marks)) painter.mark(point, layers[name]);
    if (view.axes) painter.axes(ground);
  }

  /** What the cells in sight have room for. Nothing is put where the line will cover it. */
  #drawFigures(painter, cells, line) {
    const { search, layers } = this, { scale } = painter;
    if (scale < SPECK) painter.specks(search.opened, search.waiting, layers.open.colour);
    if (!cells.length) return;
    this.showsRanks = scale >= NUMBERED && scale < FIGURED;
    this.showsArrows = !this.showsRanks;
    const crossed = new Set(line.map((at) => String(at.map(Math.floor))));
    for (const event of cells.map((cell) => search.at(...cell)).filter(Boolean)) {
      const clear = !crossed.has(String(event.cell));
      if (clear && this.showsArrows && event.parent) {
        painter.arrow(event.cell, search.event(event.parent).cell);
      }
      if (scale >= FIGURED || (clear && this.showsRanks)) painter.figures(event, search);
    }
  }

  /** The body at a pose, or the edge of a cell. */
  #outline(painter, event, colour) {
    if ("yaw" in event) painter.line(this.search.body(event), colour, 2);
    else painter.outline(event.cell, colour);
  }

  /** The ground with its open and closed cells, a pixel each. */
  #paint() {
    const step = this.search?.step;
    if (this.#painted === step) return this.#picture;
    this.#painted = step;
    const pixels = new Uint32Array(this.image.data.buffer);
    pixels.set(this.ground.pixels);
    if (this.search && !this.overPoses) {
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
