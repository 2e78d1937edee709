// The words beside the map: what a step did, the cell in focus, the open list, and the legend.

import { $, count, element, figure } from "./dom.js";

const QUEUE_ROWS = 10;
const MEANINGS = { g: "cost from the start", h: "estimate of the cost to go", f: "g + h" };
const NOTE = element("li", { className: "hint" });

const nameOf = (cell) => `(${cell.join(", ")})`;
const cells = (number) => `${count(number)} ${number === 1 ? "cell" : "cells"}`;
const parentOf = (search, event) => event.parent ? nameOf(search.event(event.parent).cell) : "none";

/** Fill a table. The column that is headed `rank` stands out. */
function tabulate(table, headers, rows, rank) {
  const row = (tag, texts) =>
    element(
      "tr",
      {},
      ...texts.map((text, i) =>
        element(tag, {
          className: headers[i] === rank ? "rank" : "",
          title: MEANINGS[headers[i]] ?? "",
        }, text)
      ),
    );
  table.replaceChildren(row("th", headers), ...rows.map((texts) => row("td", texts)));
}

export function showStory({ scene, search, finished, overPoses }) {
  let story = search && "Only the start is on the open list.";
  if (!search) {
    story = scene.caption;
  } else if (overPoses) {
    const { current } = search;
    story = "Trees of arcs grow from the ends, until one can be joined to the other end.";
    if (finished) story = `Found a path that the vehicle can drive: ${scene.caption}.`;
    else if (current) {
      story = `Closed a pose in ${nameOf(current.cell)}, with f = ${figure(current.f)}.`;
    }
  } else if (finished) {
    story = `Closed the goal, whose parents lead back to the start: ${scene.caption}.`;
  } else if (search.current) {
    const { current, ranksBy, children: { number, later } } = search;
    const when = later ? " at the end of this batch" : "";
    story = `Closed ${nameOf(current.cell)}, with ${ranksBy} = ${figure(current[ranksBy])}. ` +
      (number ? `That opens ${cells(number)}${when}.` : "That opens nothing.");
  }
  $("#story").textContent = [story, ...scene.notes.map((note) => `Note: ${note}.`)].join("\n");
}

/** One row for each search, so that they can be compared on a cell. */
export function showCell(panels, chosen, cell) {
  const searched = panels.filter((panel) => panel.search);
  const event = cell && chosen.search?.at(...cell);
  if (event) cell = event.cell; // That of the nearest pose.
  $("#cell").style.setProperty("--rows", searched.length + 1);
  $("#cell h2").textContent = cell ? `Cell ${nameOf(cell)}` : "Cell";
  $("#cell table").hidden = !cell || !searched.length;
  if (!cell) {
    $("#cell p").textContent = "Point at a cell, or tap it, for its costs and its parent.";
    return;
  }
  const state = event ? (event.open ? "open" : `closed at step ${count(-event.id)}`) : null;
  const cost = chosen.ground.cost(cell), terrain = cost > 1 && `terrain ${cost}`;
  const facts = [chosen.layerAt(cell)?.name, terrain, state, chosen.ground.place(cell)].filter(
    Boolean,
  );
  $("#cell p").textContent = facts.join(", ") || "not reached";

  const names = [..."ghf"].filter((name) => searched.some((p) => p.search.figures.includes(name)));
  const first = (text) => (panels.length > 1 ? [text] : []);
  const rows = searched.map(({ scene, search }) => {
    const near = search.at(...cell), event = String(near?.cell) === String(cell) && near;
    const value = (name) => event && search.figures.includes(name) ? figure(event[name]) : "–";
    return [...first(scene.title), ...names.map(value), event ? parentOf(search, event) : "–"];
  });
  tabulate($("#cell table"), [...first(""), ...names, "parent"], rows);
}

/** Returns the cell of each row. */
export function showQueue({ search, overPoses }) {
  $("#queue").hidden = !search || overPoses;
  if ($("#queue").hidden) return [];
  const head = search.head(QUEUE_ROWS), size = search.waiting.length, { figures, ranksBy } = search;
  const order = element("span", { className: "hint" }, ` ${cells(size)}, least ${ranksBy} first`);
  $("#queue h2").replaceChildren("Open list", order);
  const rows = head.map((event) => [nameOf(event.cell), ...figures.map((f) => figure(event[f]))]);
  tabulate($("#queue table"), ["cell", ...figures], rows, ranksBy);
  return head.map((event) => event.cell);
}

export function swatch(background, kind = "", letter = "") {
  const key = element("span", { className: `key ${kind}` }, letter);
  key.style.background = background;
  return key;
}

export function showLegend({ layers, shades }) {
  const entries = Object.entries(layers).filter(([, layer]) => layer.present);
  const items = entries.map(([key, { name, colour, letter, line }]) => {
    if (letter) return [swatch(colour, "mark", letter), name];
    if (line) return [swatch(colour, "line"), name];
    if (key === "terrain") {
      const keys = shades.map(({ free }, cost) => swatch(free, "digit", cost)).slice(2);
      return [element("span", { className: "digits" }, ...keys), "terrain cost"];
    }
    if (key !== "closed") return [swatch(colour), name];
    return [
      swatch(`linear-gradient(90deg, ${shades[1].closed[0]}, ${colour})`),
      "closed, first to last",
    ];
  });
  $("#legend").replaceChildren(...items.map((item) => element("li", {}, ...item)), NOTE);
}

/** Say what the arrows or the bare numbers in the cells are. */
export function showLegendNote({ search, showsArrows, showsRanks }) {
  NOTE.textContent = showsRanks ? `numbers are ${search.ranksBy}` : showsArrows ? "→ parent" : "";
}
