// A recorded search, unpacked from what packing.py wrote, and wound to any step.

const NEVER = 2 ** 31 - 1;

/** The whole numbers that `_integers` packed. */
export async function integers({ count, bytes }) {
  const values = new Int32Array(count);
  if (!bytes) return values;
  const text = atob(bytes);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  for (let from = 0, shift = 0; from < planes.length; from += count, shift += 8) {
    for (let i = 0; i < count; i++) values[i] |= planes[from + i] << shift;
  }
  for (let i = 0; i < count; i++) values[i] = (values[i] >>> 1) ^ -(values[i] & 1);
  return values;
}

export async function columns({ values: [x, y, g, h], ...others }) {
  const entries = Object.entries({ x, y, g, h, ...others });
  return Object.fromEntries(
    await Promise.all(entries.map(async ([name, packed]) => [name, await integers(packed)])),
  );
}

export function accumulate(values) {
  for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
}

function add(events, index, others, other) {
  events.x[index] += others.x[other];
  events.y[index] += others.y[other];
  events.g[index] += others.g[other];
  events.h[index] += others.h[other];
}

/**
 * `opened` and `closed` hold one array per property. A parent is an index into `closed`.
 *
 * An event's id is its index plus 1 for an opening, and minus that for a closing. `latest` holds
 * the id of the newest event under each pixel, and `before` that of the event which it covered.
 */
export class Search {
  step = 0;
  #openings = 0;
  #waiting;

  static async unpack(data, ground) {
    const [opened, closed] = await Promise.all([columns(data.opened), columns(data.closed)]);
    return new Search(data, opened, closed, ground);
  }

  constructor({ figures, ranksBy, unit }, opened, closed, ground) {
    Object.assign(this, { figures: [...figures], ranksBy, unit, opened, closed, ground });
    this.steps = closed.x.length;
    [opened.step, opened.parent, closed.opening].forEach(accumulate);
    opened.until = opened.lifetime.map((steps, i) => (steps ? opened.step[i] + steps : NEVER));
    for (let i = 0, next = 1; i < this.steps; i++) {
      const opening = closed.opening[i];
      add(closed, i, opened, opening);
      closed.parent[i] += opened.parent[opening];
      opened.until[opening] = Math.min(opened.until[opening], i + 1);
      for (; opened.step[next] === i + 1; next++) add(opened, next, closed, opened.parent[next]);
    }
    for (const events of [opened, closed]) {
      events.pixel = events.x.map((x, i) => ground.pixel(x, events.y[i]));
      events.before = new Int32Array(events.x.length);
    }
    this.latest = new Int32Array(ground.width * ground.height);
  }

  /** Apply or undo the events between the current step and this one. */
  seek(target) {
    const { opened, closed } = this;
    target = Math.min(target, this.steps);
    for (; this.step > target; this.step--) {
      while (opened.step[this.#openings - 1] === this.step) this.#undo(opened, --this.#openings);
      this.#undo(closed, this.step - 1);
    }
    for (;; this.step++) {
      for (; opened.step[this.#openings] === this.step; this.#openings++) {
        this.#apply(opened, this.#openings, this.#openings + 1);
      }
      if (this.step === target) return;
      this.#apply(closed, this.step, -this.step - 1);
    }
  }

  #apply(events, index, id) {
    const pixel = events.pixel[index];
    if (pixel < 0) return;
    events.before[index] = this.latest[pixel];
    this.latest[pixel] = id;
  }

  #undo(events, index) {
    if (events.pixel[index] >= 0) this.latest[events.pixel[index]] = events.before[index];
  }

  event(id) {
    const events = id > 0 ? this.opened : this.closed, index = Math.abs(id) - 1;
    const g = events.g[index] / this.unit, h = events.h[index] / this.unit;
    return {
      id,
      open: id > 0,
      cell: [events.x[index], events.y[index]],
      g,
      h,
      f: g + h,
      before: events.before[index],
      parent: -events.parent[index] - 1,
    };
  }

  /** The cell that the current step closed. */
  get current() {
    return this.step ? this.event(-this.step) : null;
  }

  /** How many cells the current one opens, and whether that waits for the rest of a batch. */
  get children() {
    const { step, parent } = this.opened;
    let first = this.#openings, number = 0;
    while (step[first - 1] === this.step) first--;
    for (let i = first; i < step.length && step[i] === step[first]; i++) {
      if (parent[i] === this.step - 1) number++;
    }
    return { number, later: step[first] > this.step };
  }

  /** The indices of the openings that are on the open list. */
  get waiting() {
    if (this.#waiting?.step !== this.step) {
      const { step, opened: { until } } = this, indices = [];
      for (let i = 0, end = this.#openings; i < end; i++) if (until[i] > step) indices.push(i);
      this.#waiting = { step, indices };
    }
    return this.#waiting.indices;
  }

  /** What is known of a cell by now, or null if it has not been reached. */
  at(x, y) {
    for (let id = this.latest[this.ground.pixel(x, y)]; id;) {
      const event = this.event(id);
      if (event.cell[0] === x && event.cell[1] === y) return event;
      id = event.before;
    }
    return null;
  }

  /** The centres of the cells from an event back to the start. */
  *route({ cell, parent }) {
    const { x, y, parent: parents } = this.closed;
    yield [cell[0] + 0.5, cell[1] + 0.5];
    for (let i = -parent - 1, left = this.steps; i >= 0 && left--; i = parents[i]) {
      yield [x[i] + 0.5, y[i] + 0.5];
    }
  }

  /** The first few cells of the open list. Of equals, the next to close leads. */
  head(most) {
    const { g, h, until } = this.opened, head = [];
    const withG = Number(this.ranksBy !== "h"), withH = Number(this.ranksBy !== "g");
    const rounding = Math.floor(this.unit / 5000); // g and h were rounded apart.
    const leads = (a, b) => {
      const gap = withG * (g[a] - g[b]) + withH * (h[a] - h[b]);
      return Math.abs(gap) > rounding ? gap < 0 : until[a] < until[b];
    };
    for (const index of this.waiting) {
      let at = head.length;
      while (at && leads(index, head[at - 1])) at--;
      if (at < most) head.splice(at, 0, index);
      if (head.length > most) head.pop();
    }
    return head.map((index) => this.event(index + 1));
  }
}
