// The owner's work is kept in the browser, under a key for the served file. Later
// releases must open what this one stores, under "robots/1/KEY/FIELD":
//
//   draft    a state as draft.js describes it, or null if there is no work to keep
//   urls     the text of the box, as a JSON string
//   earlier  displaced drafts, the latest first: states, each with a time "at" in milliseconds
//   agents   ["MyBot"]
//   aside    one displaced draft; version 1 wrote it in place of earlier, and had no "own" in a state
//
// Each tab has its own copy of the first two, so that two tabs never undo each other, and a
// new tab starts from the latest of any. All tabs share the others.

// A browser can be set to refuse storage, and then even these names throw.
export const ownStore = "sessionStorage";
export const sharedStore = "localStorage";

export class Storage {
  #prefix;
  #unsaved = new Map(); // the values that did not fit, by field
  #seen = {}; // what this tab last read or wrote in each of its own fields

  constructor(key) {
    this.#prefix = `robots/1/${key}/`;
  }

  get isWhole() {
    return this.#unsaved.size === 0;
  }

  getOwn(field) {
    return JSON.parse((this.#seen[field] = this.#read(ownStore, field) ?? this.#read(sharedStore, field) ?? "null"));
  }

  // setOwn returns what another tab had put in the field since this one last used it, or null.
  setOwn(field, value) {
    const [seen, shared] = [this.#seen[field], this.#read(sharedStore, field)];
    const text = (this.#seen[field] = JSON.stringify(value));
    if (text === seen && !this.#unsaved.has(field)) return null;
    const fitsInTab = this.#write(ownStore, field, text);
    const fitsInShared = this.#write(sharedStore, field, text);
    this.#note(field, value, fitsInTab && fitsInShared);
    return fitsInShared && shared !== seen && shared !== text ? JSON.parse(shared) : null;
  }

  getShared(field, store = sharedStore) {
    return this.#unsaved.get(field) ?? JSON.parse(this.#read(store, field));
  }

  setShared(field, value) {
    return this.#note(field, value, this.#write(sharedStore, field, JSON.stringify(value)));
  }

  // watch calls a function when another tab changes a field.
  watch(field, onChange) {
    addEventListener("storage", ({ key }) => key === this.#prefix + field && onChange());
  }

  remove(field, store) {
    window[store].removeItem(this.#prefix + field);
  }

  #note(field, value, fits) {
    if (fits) this.#unsaved.delete(field);
    else this.#unsaved.set(field, value);
    return fits;
  }

  #read(store, field) {
    try {
      const text = window[store].getItem(this.#prefix + field);
      JSON.parse(text); // What is not JSON counts as missing.
      return text;
    } catch {
      return null;
    }
  }

  #write(store, field, text) {
    try {
      window[store].setItem(this.#prefix + field, text);
      return true;
    } catch {
      return false;
    }
  }
}
