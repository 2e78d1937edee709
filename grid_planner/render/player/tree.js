// A recorded search over poses: trees of arcs, with one pose closed at each step.

import { accumulate, columns, integers } from "./search.js";

const REACH = 4; // Cells. Poses are sparse, so pointing this near, on the body, picks one.

/** As much of `Search` as holds for poses. A root is its own parent, and no open list is kept. */
export class Tree {
  step = 0;
  figures = ["g", "h", "f"];
  ranksBy = "f";

  static async unpack({ unit, corners, poses, arcs }) {
    const tree = Object.assign(new Tree(), { unit, corners, steps: poses.yaw.count });
    [tree.poses, tree.arcs] = await Promise.all([columns(poses), integers(arcs)]);
    accumulate(tree.poses.parent);
    return tree;
  }

  seek(step) {
    this.step = Math.min(step, this.steps);
  }

  /** As in `Search`, the id of a closing is minus its step. */
  event(id) {
    const index = -id - 1, parent = this.poses.parent[index];
    const [x, y, yaw, g, h] = ["x", "y", "yaw", "g", "h"]
      .map((name) => this.poses[name][index] / this.unit);
    const cell = [x, y].map(Math.floor);
    return { id, x, y, yaw, cell, g, h, f: g + h, parent: parent === index ? 0 : -parent - 1 };
  }

  get current() {
    return this.step ? this.event(-this.step) : null;
  }

  /** The newest of the closed poses that lie nearest to a cell, or null. */
  at(column, row) {
    const { x, y } = this.poses;
    let nearest = -1, least = Math.min(REACH, Math.hypot(...this.corners[0])) ** 2;
    for (let i = 0; i < this.step; i++) {
      const dx = Math.floor(x[i] / this.unit) - column, dy = Math.floor(y[i] / this.unit) - row;
      if (dx * dx + dy * dy <= least) [nearest, least] = [i, dx * dx + dy * dy];
    }
    return nearest < 0 ? null : this.event(-nearest - 1);
  }

  /** The arcs that are closed; of a tree with more than `most`, every second, and so on. */
  *closedArcs(most) {
    const stride = Math.ceil(this.steps / most);
    for (let i = 0; i < this.step; i += stride) yield this.#arc(i);
  }

  /** The points from an event back to its root. */
  *route({ id }) {
    const { parent } = this.poses;
    for (let i = -id - 1; parent[i] < i; i = parent[i]) yield* this.#arc(i).reverse();
  }

  /** The outline of the body at an event's pose. */
  body({ x, y, yaw }) {
    const cos = Math.cos(yaw), sin = Math.sin(yaw);
    return [...this.corners, this.corners[0]]
      .map(([ahead, left]) => [x + ahead * cos - left * sin, y + ahead * sin + left * cos]);
  }

  #arc(index) {
    const { arcs, unit, poses: { x, y } } = this, length = arcs.length / this.steps, points = [];
    for (let i = index * length; i < (index + 1) * length; i += 2) {
      points.push([(x[index] + arcs[i]) / unit, (y[index] + arcs[i + 1]) / unit]);
    }
    return points;
  }
}
