// The link that is being drawn, or has been chosen, and its form.

import { ApiError } from "./failure.js";
import { textOfLink } from "./level.js";
import { byId, chip, element, setText } from "./page.js";
import { formatPlace } from "./places.js";
import { readPlace } from "./sidebar.js";
import { state } from "./state.js";

/** @import { Editor } from "./editor.js" */
/** @import { Level } from "./level.js" */

/** @param {string} name */
function field(name) {
  return byId(`link-${name}`, HTMLInputElement);
}

/** @param {Level} level */
function freeName({ links }) {
  let number = 1;
  while (links.has(`link-${number}`)) number++;
  return `link-${number}`;
}

/** @param {string} message */
function refusal(message) {
  return new ApiError({ status: "FAILED_PRECONDITION", message });
}

export class Linker {
  /** The first end of a link that has no second yet. @type {Place | undefined} */
  anchor;
  /** What the form says. @type {Link | undefined} */
  draft;
  /** The map's link that the form is for, unless it is for a new one. @type {Link | undefined} */
  chosen;
  #form = byId("link", HTMLFormElement);
  #editor;
  #onChange;

  /**
   * @param {Editor} editor
   * @param {() => void} onChange
   * @param {(place: Place) => void} goTo
   */
  constructor(editor, onChange, goTo) {
    this.#editor = editor;
    this.#onChange = onChange;
    this.#form.oninput = () => this.#read();
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#send("save the link", this.draft);
    };
    byId("link-remove", HTMLElement).onclick = () => this.#send("remove the link", undefined);
    byId("link-close", HTMLElement).onclick = () => this.close();
    for (const end of /** @type {const} */ (["start", "end"])) {
      byId(`link-show-${end}`, HTMLElement).onclick = () => this.draft && goTo(this.draft[end]);
    }
  }

  /** Sets a new link's first end, and then its second. @param {Place} place */
  pick(place) {
    const { anchor } = this;
    if (!state.level?.contains(place)) return;
    if (!anchor || formatPlace(anchor) === formatPlace(place)) return this.#show({ anchor: place });
    const name = freeName(state.level);
    this.#show({ draft: { name, start: anchor, end: place, cost: 1, twoWay: false, agents: [] } });
    field("name").select();
  }

  /** Each call chooses the next of them. @param {Link[]} links */
  choose(links) {
    const chosen = links[(links.findIndex((link) => link === this.chosen) + 1) % links.length];
    if (chosen || this.chosen) this.#show({ chosen, draft: chosen });
  }

  close() {
    this.#show({});
  }

  /** Call after the map or its rules have changed. @param {boolean} hasNewAgents */
  refresh(hasNewAgents = false) {
    const now = this.chosen && state.level?.links.get(this.chosen.name);
    if (now !== this.chosen) this.#show({ chosen: now, draft: now });
    else if (hasNewAgents) this.#show(this);
  }

  /** @param {{anchor?: Place, draft?: Link, chosen?: Link}} parts */
  #show({ anchor, draft, chosen }) {
    Object.assign(this, { anchor, draft, chosen });
    this.#form.hidden = !draft;
    const hint = anchor && `From ${formatPlace(anchor)}. Click where it leads, or press Escape.`;
    setText("hint", hint ?? "");
    if (draft) {
      setText("link-heading", chosen ? "Link" : "New link");
      byId("link-remove", HTMLElement).hidden = !chosen;
      field("name").value = draft.name;
      field("start").value = formatPlace(draft.start);
      field("end").value = formatPlace(draft.end);
      field("cost").valueAsNumber = draft.cost ?? 1;
      field("two-way").checked = draft.twoWay;
      const chips = (state.level?.agents ?? []).map(({ name }) => {
        const checked = draft.agents.includes(name);
        return chip({ type: "checkbox", value: name, checked }, name, element("span", {}, name));
      });
      byId("link-agents", HTMLElement).replaceChildren(...chips);
      this.#read();
    }
    this.#onChange();
  }

  #read() {
    if (!this.draft) return;
    const boxes = [...byId("link-agents", HTMLElement).querySelectorAll("input")];
    this.draft = {
      name: field("name").value,
      start: readPlace(field("start")) ?? this.draft.start,
      end: readPlace(field("end")) ?? this.draft.end,
      cost: field("cost").valueAsNumber,
      twoWay: field("two-way").checked,
      agents: boxes.filter(({ checked }) => checked).map(({ value }) => value),
    };
    this.#onChange();
  }

  /**
   * Puts a link, or none, in place of the chosen one. It never replaces one that the user has not
   * seen.
   * @param {string} deed
   * @param {Link | undefined} link
   */
  async #send(deed, link) {
    const { chosen, draft } = this;
    const buttons = byId("link-buttons", HTMLFieldSetElement);
    buttons.disabled = true;
    const isMade = await this.#editor.change(deed, ({ links }) => {
      if (chosen && textOfLink(links.get(chosen.name)) !== textOfLink(chosen)) {
        throw refusal("someone else has just changed it");
      }
      if (link && link.name !== chosen?.name && links.has(link.name)) {
        throw refusal(`another link is named "${link.name}"`);
      }
      return {
        links: link ? [link] : [],
        unlink: chosen && chosen.name !== link?.name ? [chosen.name] : [],
      };
    });
    buttons.disabled = false;
    if (isMade && this.draft?.name === draft?.name) this.close();
  }
}
