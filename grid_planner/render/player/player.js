// The player: panels side by side, one step for all of them, and the controls that move it.

import { $, clamp, count, element } from "./dom.js";
import { View } from "./view.js";
import { Panel } from "./panel.js";
import { showCell, showLegend, showLegendNote, showQueue, showStory } from "./sidebar.js";

const SPEEDS = [1, 2, 5, 20, 50, 200, 1e3, 5e3, 2e4, 1e5, 5e5]; // Steps per second.
const SECONDS = 12; // The first speed plays the whole search within this.
const CAPTION = 46; // Pixels, as in player.css.

export class Player {
  panels = [];
  view = new View();
  step = 0;
  steps = 0;
  /** Given a press on a panel, it may take over the drag by returning what to do on each move. */
  grab = () => null;
  /** Draws on top of each panel. */
  overlay = () => {};
  #chosen = 0;
  #hovered = null;
  #pinned = null;
  #queued = [];
  #playing = null;
  #speed = null;
  #stale = false;

  constructor() {
    const zoom = (factor) => {
      const { canvas, search } = this.panels[this.#chosen];
      const first = this.view.zoom === 1 ? search?.current?.cell : undefined; // Head for the search.
      this.view.magnify(canvas, factor, this.#pinned ?? first);
    };
    const buttons = {
      first: [["Home"], () => this.seek(0)],
      back: [["ArrowLeft"], (event) => this.seek(this.step - (event.shiftKey ? 10 : 1))],
      play: [[" "], () => this.#toggle()],
      forward: [["ArrowRight"], (event) => this.seek(this.step + (event.shiftKey ? 10 : 1))],
      last: [["End"], () => this.seek(this.steps)],
      out: [["-"], () => zoom(1 / 2)],
      fit: [["0"], () => this.view.fit()],
      in: [["+", "="], () => zoom(2)],
    };
    const keys = new Map();
    for (const [id, [names, action]] of Object.entries(buttons)) {
      $(`#${id}`).onclick = (event) => (action(event), this.redraw());
      names.forEach((name) => keys.set(name, $(`#${id}`).onclick));
    }
    addEventListener("keydown", (event) => {
      const typing = event.target.matches("select, input:not(#scrub)");
      const pressing = event.key === " " && event.target.matches("button, summary");
      if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
      if (keys.has(event.key)) (event.preventDefault(), keys.get(event.key)(event));
    });
    // After a click, the keys go back to the player. What was reached with Tab keeps them.
    addEventListener("click", ({ detail, target }) => detail && target.closest("button")?.blur());
    $("#scrub").oninput = ({ target }) => this.seek(target.valueAsNumber);
    $("#speed").onchange = ({ target }) => (this.#speed = Number(target.value), target.blur());
    $("#queue table").onpointermove = ({ target }) =>
      this.#hover(this.#queued[target.closest("tr")?.rowIndex - 1]);
    $("#queue table").onpointerleave = () => this.#hover(null);
    new ResizeObserver(() => this.redraw()).observe($("#panels"));
  }

  /** Show what `packing.pack` made. The step stays, or stays at the end. */
  async load(data) {
    const unpacked = await Promise.all(data.panels.map(Panel.unpack));
    while (this.panels.length < unpacked.length) this.panels.push(this.#newPanel());
    this.panels.splice(unpacked.length).forEach((panel) => panel.element.remove());
    this.panels.forEach((panel, i) => panel.show(unpacked[i], data));
    this.view.cover(this.panels.map((panel) => panel.ground));
    this.#chosen = Math.min(this.#chosen, this.panels.length - 1);

    const atEnd = this.step === this.steps;
    this.steps = Math.max(...this.panels.map((panel) => panel.search?.steps ?? 0));
    this.step = atEnd ? this.steps : Math.min(this.step, this.steps);
    const fitting = SPEEDS.find((speed) => speed * SECONDS >= this.steps) ?? SPEEDS.at(-1);
    const chosen = this.#speed ?? Math.max(fitting, 2);
    $("#speed").replaceChildren(
      ...SPEEDS.filter((speed) => speed <= Math.max(this.steps, chosen)).map((speed) =>
        new Option(
          `${count(speed)} ${speed > 1 ? "steps" : "step"}/s`,
          speed,
          false,
          speed === chosen,
        )
      ),
    );
    $("#tabs").hidden = this.panels.length < 2;
    $("#tabs").replaceChildren(
      ...this.panels.map(({ scene }, i) =>
        element("button", { onclick: () => (this.#chosen = i, this.redraw()) }, scene.title)
      ),
    );
    $("#title").textContent = data.title;
    document.title = [data.title, "grid_planner"].filter(Boolean).join(" – ");
    showLegend(data);
    this.#draw();
  }

  /** Pause at a step. */
  seek(step) {
    this.#playing = null;
    this.step = clamp(step, 0, this.steps);
    this.redraw();
  }

  /** Draw before the next frame, once, however often this is called. */
  redraw() {
    if (!this.#stale) requestAnimationFrame(() => this.#stale && this.#draw());
    this.#stale = true;
  }

  #toggle() {
    if (this.#playing) return this.seek(this.step);
    if (this.step === this.steps) this.step = 0;
    const run = this.#playing = { position: this.step };
    const tick = (now) => {
      if (this.#playing !== run) return;
      run.position += $("#speed").value * Math.min(now - (run.then ?? now), 250) / 1000;
      run.then = now;
      const step = Math.min(Math.floor(run.position), this.steps);
      if (step === this.steps) this.#playing = null;
      if (step !== this.step || !this.#playing) (this.step = step, this.#draw());
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  #hover(cell) {
    if (String(cell) !== String(this.#hovered)) (this.#hovered = cell, this.redraw());
  }

  #newPanel() {
    const panel = new Panel(), { canvas } = panel;
    const pointAt = (event) => this.view.on(canvas).toMap(event.offsetX, event.offsetY);
    const cellAt = (event) => {
      const cell = pointAt(event).map(Math.floor);
      return panel.ground.pixel(...cell) < 0 ? null : cell;
    };
    let drag = null;
    canvas.onpointerdown = (press) => {
      const from = pointAt(press);
      const pan = ([x, y]) => this.view.pan(from[0] - x, from[1] - y);
      this.#chosen = this.panels.indexOf(panel);
      drag = press.button ? null : this.grab(panel, from);
      this.#pinned = drag ? null : cellAt(press);
      drag ??= pan;
      canvas.setPointerCapture(press.pointerId);
      this.redraw();
    };
    canvas.onpointermove = (event) => {
      if (drag) (drag(pointAt(event)), this.redraw());
      this.#hover(cellAt(event));
    };
    canvas.onlostpointercapture = () => drag = null;
    canvas.onpointerleave = () => this.#hover(null);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => {
      if (self !== top && !event.ctrlKey) return; // In a notebook, the wheel scrolls the page.
      event.preventDefault();
      this.view.magnify(canvas, 2 ** (-clamp(event.deltaY, -40, 40) / 100), pointAt(event));
      this.redraw();
    }, { passive: false });
    $("#panels").append(panel.element);
    return panel;
  }

  /** Choose the number of columns that makes the maps largest. A narrow page may scroll. */
  #arrange() {
    const area = $("#panels"), number = this.panels.length;
    const narrow = getComputedStyle(document.body).display === "flex";
    const height = narrow ? innerHeight * (number > 2 ? 0.8 : 0.62) : area.clientHeight;
    const scale = (columns) =>
      this.view.fitted(area.clientWidth / columns, height / Math.ceil(number / columns) - CAPTION);
    const columns = this.panels.map((_, i) => i + 1).reduce((a, b) => scale(b) >= scale(a) ? b : a);
    area.style.setProperty("--columns", columns);
    area.style.setProperty(
      "--height",
      `${Math.max(scale(columns) * this.view.height + 32, 120)}px`,
    );
    area.classList.toggle("zoomed", this.view.zoom > 1);
  }

  #draw() {
    this.#stale = false;
    if (!this.panels.length) return;
    const focus = this.#hovered ?? this.#pinned, chosen = this.panels[this.#chosen];
    this.#arrange();
    this.panels.forEach((panel, i) => {
      panel.draw(this.view, this.step, focus);
      this.overlay(panel);
      panel.element.classList.toggle("chosen", panel === chosen);
      $("#tabs").children[i].ariaPressed = panel === chosen;
    });
    showStory(chosen);
    showLegendNote(chosen);
    showCell(this.panels, chosen, focus ?? chosen.search?.current?.cell);
    this.#queued = showQueue(chosen);

    Object.assign($("#scrub"), { max: this.steps, value: this.step, disabled: !this.steps });
    $("#step").textContent = `${count(this.step)} / ${count(this.steps)}`;
    $("#step").style.minWidth = `${2 * count(this.steps).length + 2}ch`;
    $("#play").textContent = this.#playing ? "Pause" : "Play";
    $("#play").disabled = !this.steps;
    $("#first").disabled = $("#back").disabled = !this.step;
    $("#last").disabled = $("#forward").disabled = this.step === this.steps;
  }
}
