// The controls for the algorithms and the settings, made from the tables that the server sent.

import { $, element } from "../render/player/dom.js";

const PROMINENT = ["connectivity", "heuristic", "heuristic_weight", "smooth"];
const OF_VEHICLES = ["minimum_turning_radius", "allow_reverse", "reverse_penalty"];

function control({ default: initial, choices, limits }) {
  if (choices.length) return element("select", {}, ...choices.map((each) => new Option(each)));
  if (typeof initial === "boolean") return element("input", { type: "checkbox" });
  if (!limits) return element("input", { type: "text" });
  return element("input", { type: "number", min: limits[0], max: limits[1], step: "any" });
}

export class Form {
  #controls = {};

  /** `change` is called with the algorithms or the settings that the user has chosen. */
  constructor({ algorithms, options, first }, change) {
    this.algorithms = algorithms;
    for (const [name, { title, guarantee }] of Object.entries(algorithms)) {
      const onclick = () => change({ algorithms: this.#toggled(name) });
      $("#algorithms").append(element("button", { value: name, title: guarantee, onclick }, title));
    }
    $("#several").checked = first.algorithms.length > 1;
    $("#several").onchange = ({ target }) => {
      const [kept] = this.chosen.algorithms;
      const other = Object.keys(algorithms).find((name) => name !== kept);
      change({ algorithms: target.checked ? [kept, other] : [kept] });
      target.blur();
    };

    for (const [name, option] of Object.entries(options)) {
      const input = this.#controls[name] = Object.assign(control(option), { name });
      input.onchange = () => {
        const text = input.value, number = typeof option.default === "number" && text !== "";
        const value = input.type === "checkbox" ? input.checked : number ? Number(text) : text;
        change({ settings: { ...this.chosen.settings, [name]: value } });
        if (input.matches("select, [type=checkbox]")) input.blur();
      };
      const label = element("label", { title: option.help }, name.replaceAll("_", " "), input);
      if (PROMINENT.includes(name)) $("#settings details").before(label);
      else if (OF_VEHICLES.includes(name)) $("#vehicle").append(label);
      else $("#settings details").append(label);
    }
  }

  show({ algorithms, settings }) {
    this.chosen = { algorithms, settings };
    $("#several").checked ||= algorithms.length > 1;
    for (const button of $("#algorithms").children) {
      button.ariaPressed = algorithms.includes(button.value);
    }
    $("#vehicle").hidden = !algorithms.some((name) => this.algorithms[name].overPoses);
    const informed = algorithms.some((name) => this.algorithms[name].informed);
    for (const [name, input] of Object.entries(this.#controls)) {
      input[input.type === "checkbox" ? "checked" : "value"] = settings[name];
      input.disabled = name.startsWith("heuristic") && !informed;
    }
  }

  #toggled(name) {
    const others = this.chosen.algorithms.filter((each) => each !== name);
    if (!$("#several").checked || !others.length) return [name];
    return others.length < this.chosen.algorithms.length ? others : [...others, name];
  }
}
