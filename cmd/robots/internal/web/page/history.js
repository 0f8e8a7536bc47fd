// Undo and redo for the editor. The browser's own would forget a fix, which a
// script makes, and would mix in what is typed in other boxes.

// Keystrokes this close together, on one line, are undone as one.
const burst = 1000;

// difference returns the one edit that turns a text into another.
function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let start = 0, tail = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  while (start + tail < shorter && before.charCodeAt(before.length - tail - 1) === after.charCodeAt(after.length - tail - 1)) tail++;
  // A slice would keep its whole text alive, and a clone does not.
  return structuredClone({ start, removed: before.slice(start, before.length - tail), inserted: after.slice(start, after.length - tail) });
}

const inverse = ({ start, removed, inserted }) => ({ start, removed: inserted, inserted: removed });

export class History {
  #done = [];
  #undone = [];
  #lastTyped = -Infinity;

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  // record notes a change of the text, and returns it as an edit.
  record(before, after, isTyping) {
    const edit = difference(before, after);
    const last = this.#done.at(-1);
    isTyping &&= !(edit.removed + edit.inserted).includes("\n");
    const goesOn = isTyping && performance.now() - this.#lastTyped < burst && Math.abs(edit.start - last.at(-1).start) <= 1;
    if (goesOn) last.push(edit);
    else this.#done.push([edit]);
    this.#undone = [];
    this.#lastTyped = isTyping ? performance.now() : -Infinity;
    return edit;
  }

  // undo and redo return the edits to make, in order.
  undo() {
    return this.#move(this.#done, this.#undone).map(inverse).reverse();
  }

  redo() {
    return this.#move(this.#undone, this.#done);
  }

  #move(from, to) {
    this.#lastTyped = -Infinity;
    if (from.length === 0) return [];
    to.push(from.pop());
    return to.at(-1);
  }
}
