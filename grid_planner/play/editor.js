// The editor: it keeps the drawing, and asks the server to search it after each change.

import { $, DEGREE, element, figure } from "../render/player/dom.js";
import { swatch } from "../render/player/sidebar.js";
import { Player } from "../render/player/player.js";
import { Form } from "./form.js";

const WALL = 0, FREE = 1; // An edit holds WALL or the cost of the ground.
const BRUSH = 3; // Pixels around the pointer that are painted too, where cells are smaller.
const GRIP = 13; // Pixels around the start or the goal that pick it up.

/** The cells along a line between two points, each sharing an edge with the last. */
function* cellsBetween(from, to) {
  const cell = from.map(Math.floor), end = to.map(Math.floor);
  const span = end.map((at, i) => Math.abs(at - cell[i])), done = [0, 0];
  yield [...cell];
  while (done[0] < span[0] || done[1] < span[1]) {
    const axis = (done[0] + 0.5) * span[1] < (done[1] + 0.5) * span[0] ? 0 : 1;
    cell[axis] += Math.sign(end[axis] - cell[axis]);
    done[axis]++;
    yield [...cell];
  }
}

/** The cells within `reach` of a cell. */
function* cellsAround([x, y], reach) {
  for (let dx = -reach; dx <= reach; dx++) {
    for (let dy = -reach; dy <= reach; dy++) {
      if (Math.hypot(dx, dy) <= reach) yield [x + dx, y + dy];
    }
  }
}

export class Editor {
  player = new Player();
  #tools;
  #tool = "wall";
  #past = [];
  #future = [];
  #unanswered = []; // Edits that are drawn here until an answer shows them.
  #asking = false;
  #changed = false;

  constructor(data) {
    $("header").append($("#toolbar").content);
    this.run = data.run;
    this.form = new Form(data, (choice) => this.#change(choice));
    // `edits` maps "column,row" to a value. Ends that are null lie where the map has them.
    const drawing = { source: {}, edits: {}, start: null, goal: null };
    this.state = JSON.parse(sessionStorage.getItem(this.run)) ?? { ...drawing, ...data.first };
    addEventListener(
      "pagehide",
      () => sessionStorage.setItem(this.run, JSON.stringify(this.state)),
    );

    this.player.grab = (panel, point) => this.#grab(panel, point);
    this.player.overlay = ({ painter, layers }) => {
      for (const [cell, value] of this.#unanswered) {
        if (value === WALL) painter.fill(cell, layers.wall.colour);
      }
    };
    $("#panels").onpointermove = ({ target, offsetX, offsetY }) => {
      const panel = this.player.panels.find(({ canvas }) => canvas === target);
      if (!panel) return;
      const end = this.#endAt(panel, panel.painter.toMap(offsetX, offsetY));
      target.classList.toggle("movable", Boolean(end));
    };

    this.#tools = $("#tools").querySelectorAll("button");
    $("[value=wall]").prepend(swatch("#22262e"));
    $("[value=terrain]").prepend(swatch("#9cc18e"));
    for (const button of this.#tools) button.onclick = () => this.#choose(button.value);
    $("#cost").append(
      ...[..."23456789"].map((cost) => new Option(cost, cost, cost === "5", cost === "5")),
    );
    $("#cost").onchange = ({ target }) => (this.#choose("terrain"), target.blur());
    [$("#size").min, $("#size").max] = data.sizes;
    for (const button of $("#maps").children) {
      button.onclick = () => {
        if (!$("#size").reportValidity()) return;
        const seed = Math.floor(Math.random() * 2 ** 31);
        this.#remember();
        this.player.seek(Infinity);
        const source = { kind: button.value, size: $("#size").valueAsNumber, seed };
        this.#change({ ...drawing, source, edits: {} });
      };
    }
    for (const end of ["start", "goal"]) {
      $(`[name=${end}]`).onchange = ({ target: { value } }) => {
        this.#remember();
        const yaw = value === "" ? [] : [value * DEGREE];
        this.#change({ [end]: [...this.ends[end].slice(0, 2), ...yaw] });
      };
    }
    $("#undo").onclick = () => this.#travel(this.#past, this.#future);
    $("#redo").onclick = () => this.#travel(this.#future, this.#past);
    $("#save-maze").onclick = () => this.#save("maze", "maze.txt");
    $("#save-page").onclick = () => this.#save("page", "search.html");
    addEventListener("keydown", (event) => this.#key(event));
    this.#choose(this.#tool);
    this.#change({});
  }

  #key({ key, target, ctrlKey, metaKey, shiftKey }) {
    if (target.matches("select, input:not(#scrub)")) return;
    if (ctrlKey || metaKey) {
      if (key.toLowerCase() === "z") $(shiftKey ? "#redo" : "#undo").click();
    } else if (/^[2-9]$/.test(key)) {
      $("#cost").value = key;
      this.#choose("terrain");
    } else {
      this.#choose({ w: "wall", t: "terrain", e: "erase", l: "look" }[key] ?? this.#tool);
    }
  }

  #choose(tool) {
    this.#tool = tool;
    for (const button of this.#tools) button.ariaPressed = button.value === tool;
  }

  #endAt({ painter: { scale } }, [x, y]) {
    const reach = Math.max(0.5, GRIP / scale);
    const away = (end) => Math.hypot(this.ends[end][0] - x, this.ends[end][1] - y);
    const nearest = away("start") < away("goal") ? "start" : "goal";
    return away(nearest) <= reach ? nearest : null;
  }

  /** Begin to drag an end or to paint. Returns what to do with each further point. */
  #grab(panel, from) {
    const end = this.#endAt(panel, from), first = from.map(Math.floor);
    const onMap = (cell) => panel.ground.pixel(...cell) >= 0;
    const isWall = (cell) => panel.layerAt(cell) === panel.layers.wall;
    if (!end && (this.#tool === "look" || !onMap(first))) return null;
    this.#remember();
    if (end) {
      return (point) => {
        const cell = point.map(Math.floor);
        const pose = [...cell.map((at) => at + 0.5), ...this.ends[end].slice(2)];
        const moved = String(pose) !== String(this.state[end]);
        if (moved && onMap(cell) && !isWall(cell)) this.#change({ [end]: pose });
      };
    }
    const brushes = { wall: isWall(first) ? FREE : WALL, terrain: Number($("#cost").value) };
    const value = brushes[this.#tool] ?? FREE;
    const spared = Object.values(this.ends).map((pose) => String(pose.slice(0, 2).map(Math.floor)));
    const paint = (to) => {
      const before = this.#unanswered.length;
      for (const centre of cellsBetween(from, to)) {
        for (const cell of cellsAround(centre, Math.floor(BRUSH / panel.painter.scale))) {
          if (!onMap(cell) || this.state.edits[cell] === value) continue;
          if (value === WALL && spared.includes(String(cell))) continue;
          this.state.edits[cell] = value;
          this.#unanswered.push([cell, value]);
        }
      }
      from = to;
      if (this.#unanswered.length > before) this.#change({});
    };
    paint(from);
    return paint;
  }

  #drawing() {
    const { source, edits, start, goal } = this.state;
    return { source, edits: { ...edits }, start, goal };
  }

  #remember() {
    this.#past.push(this.#drawing());
    this.#future.length = 0;
  }

  #travel(from, to) {
    to.push(this.#drawing());
    this.#change(from.pop());
  }

  /** Take changes to the state, and search it. Changes made meanwhile share the next request. */
  async #change(changes) {
    Object.assign(this.state, changes);
    this.form.show(this.state);
    $("#undo").disabled = !this.#past.length;
    $("#redo").disabled = !this.#future.length;
    this.#changed = true;
    if (this.#asking) return;
    this.#asking = $("main").ariaBusy = true;
    while (this.#changed) {
      this.#changed = false;
      const asked = this.#unanswered.length;
      const answer = await this.#post("search", "json");
      this.#unanswered.splice(0, asked);
      if (!answer) continue;
      this.ends = { start: answer.start, goal: answer.goal };
      for (const [end, [, , yaw]] of Object.entries(this.ends)) {
        $(`[name=${end}]`).value = yaw === undefined ? "" : figure(yaw / DEGREE);
      }
      await this.player.load(answer);
    }
    this.#asking = $("main").ariaBusy = false;
  }

  /** The server's answer for the current state; or null, after saying what went wrong. */
  async #post(path, format) {
    const edits = Object.entries(this.state.edits)
      .map(([cell, value]) => [...cell.split(",").map(Number), value]);
    let answer = null, problem = "";
    try {
      const response = await fetch(path, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ ...this.state, edits }),
      });
      if (response.ok) answer = await response[format]();
      else problem = await response.text();
    } catch {
      problem = "The planner does not answer. Is grid-planner play still running?";
    }
    Object.assign($("#problem"), { textContent: problem, hidden: !problem });
    return answer;
  }

  async #save(path, download) {
    const file = await this.#post(path, "blob");
    if (file) element("a", { href: URL.createObjectURL(file), download }).click();
  }
}
