// A draft is one state with one history: its text, and the file that it was begun on.
// That is the served file, unless the owner has opened or pasted one of their own.
//
//   {text, version, own}   version is that of the served file when the draft was begun,
//                          and own is the owner's file, if there is one

import { History } from "./history.js";

export class Draft {
  #state;
  #served;
  #history = new History();
  #listeners = [];

  // onDisplace is called with each state that Start over or another text displaces.
  onDisplace = () => {};

  constructor(served, state) {
    this.#served = served;
    this.#state = this.#current(state ?? this.servedState);
  }

  get text() {
    return this.#state.text;
  }

  get state() {
    return this.#state;
  }

  get served() {
    return this.#served;
  }

  get servedState() {
    return { text: this.#served.text, version: this.#served.version };
  }

  get start() {
    return this.#state.own ?? this.#served;
  }

  get isEdited() {
    return this.text !== this.start.text;
  }

  // hasWork says that the state cannot be had again from the server.
  get hasWork() {
    return this.isEdited || Boolean(this.#state.own);
  }

  get isOutdated() {
    return !this.#state.own && this.#state.version !== this.#served.version;
  }

  get canUndo() {
    return this.#history.canUndo;
  }

  get canRedo() {
    return this.#history.canRedo;
  }

  // asFile gives a text the starting file's byte-order mark and line ends, with which it is judged and downloaded.
  asFile(text = this.text) {
    const { mark, newline } = this.start;
    return mark + (newline === "\n" ? text : text.replaceAll("\n", newline));
  }

  // subscribe adds a listener. It gets the last edit of the text, or null for one that was typed.
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  type(text, isKeystroke) {
    if (text === this.text) return;
    const [before, hadWork] = [this.#state, this.hasWork];
    const { removed } = this.#record({ ...before, text }, isKeystroke);
    // To paste over most of a draft displaces it, as opening a file does.
    if (hadWork && removed.includes("\n") && 2 * removed.length > before.text.length) this.onDisplace(before);
    this.#notify(null);
  }

  replace(text) {
    this.#notify(this.#record({ ...this.#state, text }));
  }

  // open puts another state in this one's place.
  open(state) {
    if (this.hasWork && (state.text !== this.text || this.#state.own)) this.onDisplace(this.#state);
    this.#notify(this.#record(state));
  }

  startFrom(own) {
    this.open({ text: own.text, own });
  }

  startOver() {
    if (this.isEdited) this.open({ ...this.#state, text: this.start.text, version: this.#served.version });
  }

  // acceptServed makes an outdated draft one of the file as it is now.
  acceptServed() {
    this.#notify(this.#record({ ...this.#state, version: this.#served.version }));
  }

  // serve takes note that the served file has changed. A draft without edits follows it.
  serve(served) {
    const follows = !this.hasWork;
    this.#served = served;
    this.#state = this.#current(this.#state);
    this.#notify(follows ? this.#record(this.servedState) : null);
  }

  undo() {
    this.#restore(this.#history.undo(this.#state));
  }

  redo() {
    this.#restore(this.#history.redo(this.#state));
  }

  // A draft that reads as the served file does cannot be outdated, as after the owner has saved its download there.
  #current(state) {
    return state.text === this.#served.text ? { ...state, version: this.#served.version } : state;
  }

  #record(state, isKeystroke = false) {
    const before = this.#state;
    this.#state = this.#current(state);
    return this.#history.record(before, this.#state, isKeystroke);
  }

  #restore(step) {
    if (!step) return;
    this.#state = this.#current(step.state);
    this.#notify(step.edit);
  }

  #notify(edit) {
    for (const listener of this.#listeners) listener(edit);
  }
}
