// Small helpers for the page. Text only ever enters it as text nodes.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const target = byId(id, HTMLElement);
  // A screen reader would say a live region again.
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @param {HTMLCanvasElement} canvas
 */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser gives no 2D canvas");
  return context;
}

let messageTimer = 0;

/** Shows a message over the map for a while. @param {string} text */
export function showNote(text, isError = false) {
  const panel = byId("message", HTMLElement);
  panel.textContent = text;
  panel.classList.toggle("error", isError);
  panel.hidden = false;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (panel.hidden = true), 8000);
}

/** @param {string} text */
export function showError(text) {
  showNote(text, true);
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (!Number.isFinite(seconds)) return "";
  const [scale, unit] = seconds < 1e-3 ? [1e6, "µs"] : seconds < 1 ? [1e3, "ms"] : [1, "s"];
  const value = seconds * scale;
  return `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`;
}

/** @param {Point} point */
export function formatPoint({ x, y }) {
  return `${x},${y}`;
}

/** @param {string | null} text */
export function parsePoint(text) {
  const match = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(text ?? "");
  return match ? { x: Number(match[1]), y: Number(match[2]) } : undefined;
}
