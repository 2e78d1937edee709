// Small helpers for the document. Text only ever goes in as text.

export const $ = (selector) => document.querySelector(selector);

export const DATA = JSON.parse($("#data").textContent);

export const DEGREE = Math.PI / 180;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A whole number, with commas. */
export const count = (number) => number.toLocaleString("en");

/** A cost, with no needless zeros. */
export const figure = (value, decimals = 2) => String(Number(value.toFixed(decimals)));

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
