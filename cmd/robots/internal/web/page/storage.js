// A draft is kept in the browser, under a key for its file. Each tab has its own
// copy, so two tabs never undo each other; a new tab starts from the latest of any.
//
// Later releases must open what this one stores, under "robots/1/KEY/FIELD":
//
//   draft    {"text": "User-agent: *\n", "version": "..."}, or null if it is unedited
//   aside    a draft that Start over or another tab displaced, in the same form
//   urls     the text of the box, as a JSON string
//   agents   ["MyBot"]

// A browser can be set to refuse storage, and then even its name throws.
const stores = ["sessionStorage", "localStorage"];

export class Storage {
  #prefix;
  #unsaved = new Set();
  #seen = {}; // what this tab last read or wrote in each field

  constructor(key) {
    this.#prefix = `robots/1/${key}/`;
  }

  get isWhole() {
    return this.#unsaved.size === 0;
  }

  get(field) {
    for (const store of stores) {
      try {
        const text = window[store].getItem(this.#prefix + field);
        if (text !== null) return JSON.parse((this.#seen[field] = text));
      } catch {
        // The next store may have it.
      }
    }
    return null;
  }

  // fromOtherTab returns what another tab has put in a field since this one used it, or null.
  fromOtherTab(field) {
    try {
      const text = localStorage.getItem(this.#prefix + field);
      return text === this.#seen[field] ? null : JSON.parse(text);
    } catch {
      return null;
    }
  }

  // Only the tab's own copy has to fit, since that is the one that a reload reads.
  set(field, value) {
    const text = (this.#seen[field] = JSON.stringify(value));
    this.#unsaved.delete(field);
    for (const store of stores) {
      try {
        window[store].setItem(this.#prefix + field, text);
      } catch {
        if (store === stores[0]) this.#unsaved.add(field);
      }
    }
  }
}
