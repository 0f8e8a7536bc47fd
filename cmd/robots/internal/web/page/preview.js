// What a change would do to the draft's lines. A patch is a list of {line, remove, insert}, as in package lint.

import { el, number } from "./dom.js";

// Comparing two texts stops after this many places, since each may search all the lines.
const mostSplices = 500;
const mostCharacters = 200;

// patchBetween returns a patch that turns some lines into others. At each difference it takes
// the shorter way to a line that both have, which is enough for lines that were added or removed.
export function patchBetween(before, after) {
  const patch = [];
  const distance = (lines, from, line) => (lines.indexOf(line, from) + 1 || Infinity) - 1 - from;
  for (let i = 0, j = 0; i < before.length || j < after.length; ) {
    if (before[i] === after[j]) {
      i++, j++;
      continue;
    }
    let [remove, insert] = [distance(before, i, after[j]), distance(after, j, before[i])];
    if (i === before.length || j === after.length || patch.length === mostSplices) [remove, insert] = [before.length - i, after.length - j];
    else if (remove === Infinity && insert === Infinity) [remove, insert] = [1, 1];
    else if (insert <= remove) remove = 0;
    else insert = 0;
    patch.push({ line: i + 1, remove, insert: after.slice(j, j + insert) });
    i += remove;
    j += insert;
  }
  return patch;
}

// This takes in the stand-ins for bytes that are not UTF-8; see text.go.
const invisible = /([^ \P{Z}]|[\p{C}\p{Default_Ignorable_Code_Point}])/u;

function drawInvisible(character) {
  const code = character.codePointAt(0);
  const hex = (n, width) => n.toString(16).toUpperCase().padStart(width, "0");
  return el("mark", null, code === 9 ? "tab" : code >= 0xf780 && code <= 0xf7ff ? `byte ${hex(code & 0xff, 2)}` : `U+${hex(code, 4)}`);
}

const visible = (text) => text.slice(0, mostCharacters).split(invisible).map((part, i) => (i % 2 ? drawInvisible(part) : part));

// drawPatch shows the lines that go, with their numbers, and those that come. Lines that are only
// added stand below the line that they will follow.
export function drawPatch(lines, patch, mostLines) {
  const rows = patch.flatMap(({ line, remove = 0, insert = [] }) => [
    ...(remove === 0 && line > 1 ? [["div", line - 1, "  ", lines[line - 2]]] : []),
    ...lines.slice(line - 1, line - 1 + remove).map((text, i) => ["del", line + i, "− ", text]),
    ...insert.map((text) => ["ins", "", "+ ", text]),
  ]);
  return el("div.preview", null,
    rows.slice(0, mostLines).map(([tag, line, sign, text]) => el(tag, null, el("span.number", null, String(line)), sign, visible(text))),
    rows.length > mostLines && el("span.quiet", null, `and ${number(rows.length - mostLines)} more`));
}
