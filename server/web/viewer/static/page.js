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
 * @param {{type: string, name?: string, value: string, checked: boolean}} input
 * @param {string} title
 * @param {Node[]} content
 */
export function chip(input, title, ...content) {
  return element("label", { className: "chip", title }, element("input", input), ...content);
}

/**
 * @param {HTMLCanvasElement} canvas
 */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser gives no 2D canvas");
  return context;
}

/**
 * Clears a canvas, and gives a pen for it that has the size and the transform of another.
 * @param {CanvasRenderingContext2D} model
 * @param {HTMLCanvasElement} canvas
 */
export function blankLike(model, canvas) {
  const [{ width, height }, pen] = [model.canvas, contextOf(canvas)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.reset();
  pen.setTransform(model.getTransform());
  return pen;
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

/** @param {number} count @param {string} noun */
export function countOf(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
