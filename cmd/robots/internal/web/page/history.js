// Undo and redo for a draft. The browser's own would forget a fix, which a script
// makes, and would mix in what is typed in other boxes.
//
// A step holds the edits of the text, and not the text, since that may be large. It
// holds the rest of the state as it was before and after.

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

const applyEdit = (text, { start, removed, inserted }) => text.slice(0, start) + inserted + text.slice(start + removed.length);

const withoutText = ({ text, ...rest }) => rest;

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

  // record notes a change of state, and returns the edit of its text.
  record(before, after, isKeystroke) {
    if (before.text === after.text && before.version === after.version && before.own === after.own) return null;
    const edit = difference(before.text, after.text);
    const last = this.#done.at(-1);
    isKeystroke &&= !(edit.removed + edit.inserted).includes("\n");
    const goesOn = isKeystroke && performance.now() - this.#lastTyped < burst && Math.abs(edit.start - last.edits.at(-1).start) <= 1;
    if (!goesOn) this.#done.push({ edits: [], before: withoutText(before) });
    this.#done.at(-1).edits.push(edit);
    this.#done.at(-1).after = withoutText(after);
    this.#undone = [];
    this.#lastTyped = isKeystroke ? performance.now() : -Infinity;
    return edit;
  }

  // undo and redo take the current state. They return the next one and its last edit, or nothing.
  undo({ text }) {
    const step = this.#move(this.#done, this.#undone);
    return step && this.#apply(text, step.edits.map(inverse).reverse(), step.before);
  }

  redo({ text }) {
    const step = this.#move(this.#undone, this.#done);
    return step && this.#apply(text, step.edits, step.after);
  }

  #apply(text, edits, rest) {
    return { state: { ...rest, text: edits.reduce(applyEdit, text) }, edit: edits.at(-1) };
  }

  #move(from, to) {
    this.#lastTyped = -Infinity;
    const step = from.pop();
    if (step) to.push(step);
    return step;
  }
}
