// The editor is a plain textarea. A layer over it draws the line numbers, the marks
// and the findings, for the visible lines only. Lines do not wrap, so all have one height.

import { byId, el, fill } from "./dom.js";

export class Editor {
  #area = byId("draft");
  #lines;
  #annotate = () => null;
  #spans = [];
  #decidingLine = 0;

  constructor(draft) {
    this.#area.value = draft.text;
    this.#area.setSelectionRange(0, 0);
    draft.subscribe((edit) => this.#follow(draft.text, edit));

    this.#area.addEventListener("input", ({ inputType }) => draft.type(this.#area.value, /^(insertText|insertComposition|deleteContent)/.test(inputType)));
    this.#area.addEventListener("beforeinput", (event) => {
      if (!event.inputType.startsWith("history")) return;
      event.preventDefault();
      // The browser also sends this when another box has nothing more to undo.
      if (document.activeElement !== this.#area) return;
      if (event.inputType === "historyUndo") draft.undo();
      else draft.redo();
    });
    this.#area.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#area);
  }

  get lines() {
    return (this.#lines ??= this.#area.value.split("\n"));
  }

  // annotate sets what stands beside each line: {severity, sign, nodes}, or null.
  annotate(forLine) {
    this.#annotate = forLine;
    byId("lines").classList.remove("stale");
    this.#draw();
  }

  // mark marks some groups, each given by its first and last line, and the line that decides.
  mark(spans, decidingLine) {
    this.#spans = spans;
    this.#decidingLine = decidingLine;
    this.#draw();
  }

  // reveal scrolls a line into the editor's view, if it is not there.
  reveal(line) {
    const { height, inset } = this.#metrics();
    const top = inset + (line - 1) * height - this.#area.scrollTop;
    if (top < 0 || top + height > this.#area.clientHeight) this.#area.scrollTop += top - this.#area.clientHeight / 2;
  }

  // goTo puts the caret at the start of a line.
  goTo(line) {
    const offset = this.lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.#area.setSelectionRange(offset, offset);
    this.#area.focus();
    this.reveal(line);
  }

  // follow shows a new text, with the caret at its last edit. A typed one has no edit, and is there already.
  #follow(text, edit) {
    if (edit && edit.removed !== edit.inserted) {
      const caret = edit.inserted.includes("\n") ? edit.start : edit.start + edit.inserted.length;
      const { scrollTop } = this.#area;
      this.#area.value = text;
      this.#area.setSelectionRange(caret, caret);
      this.#area.scrollTop = scrollTop;
      this.reveal(text.slice(0, caret).split("\n").length);
    }
    this.#lines = null;
    byId("lines").classList.add("stale");
    this.#draw();
  }

  #metrics() {
    const style = getComputedStyle(this.#area);
    return { height: parseFloat(style.lineHeight), inset: parseFloat(style.paddingTop) };
  }

  #draw() {
    const { height, inset } = this.#metrics();
    const { scrollTop, scrollLeft, clientWidth, clientHeight } = this.#area;
    const first = Math.max(Math.floor((scrollTop - inset) / height), 0) + 1;
    const last = Math.min(first + Math.ceil(clientHeight / height), this.lines.length);
    const rows = [];
    for (let line = first; line <= last; line++) rows.push(this.#row(line));
    const layer = fill(byId("lines"), rows);
    layer.style.setProperty("--top", `${inset + (first - 1) * height - scrollTop}px`);
    layer.style.setProperty("--left", `${-scrollLeft}px`);
    layer.style.setProperty("--width", `${clientWidth}px`);
    layer.style.height = `${clientHeight}px`;
  }

  #row(line) {
    const decides = line === this.#decidingLine;
    const note = this.#annotate(line);
    const row = el("div.line", null,
      el("span.gutter", null, el("span.sign", null, decides ? "▶" : note?.sign), String(line)),
      // An unseen copy of the line pushes the finding past its end.
      el("span.beside", null, note && [el("span.ghost", null, this.lines[line - 1].slice(0, 500)), ...note.nodes]));
    row.classList.toggle("in-group", this.#spans.some(([from, to]) => from <= line && line <= to));
    row.classList.toggle("decides", decides);
    if (note) row.classList.add(note.severity);
    return row;
  }
}
