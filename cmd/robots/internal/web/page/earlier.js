// The drafts that Start over, another file or another tab has displaced. Bringing one
// back leaves it in the list, so that no Undo can lose it.

import { byId, closeDialog, el, say, showDialog } from "./dom.js";
import { drawPatch, patchBetween } from "./preview.js";
import { ownStore, sharedStore } from "./storage.js";

const mostDrafts = 10;
const previewLines = 4;

// startEarlier returns the function that adds a draft to the list, and calls onChange after each
// change, which may have taken room or made some.
export function startEarlier({ storage, draft, onChange }) {
  const list = () => storage.getShared("earlier") ?? [];
  const without = (state) => list().filter(({ text, own }) => text !== state.text || own?.text !== state.own?.text);

  function store(drafts) {
    if (drafts.length > mostDrafts) {
      // A file that was opened and never edited goes before any work does.
      const unedited = drafts.findLastIndex(({ text, own }) => text === own?.text);
      drafts.splice(unedited > 0 ? unedited : -1, 1);
    }
    const fits = storage.setShared("earlier", drafts);
    showButton();
    onChange();
    return fits;
  }

  const putAside = (state) => store([{ ...state, at: Date.now() }, ...without(state)]);

  function bringBack({ at, ...state }, isListed) {
    closeDialog();
    draft.open(state);
    if (isListed) store([{ ...state, at }, ...without(state)]); // The draft that it displaced may have pushed it out.
    say("Undo takes you back to the draft that you had.");
  }

  function forget(state) {
    if (!confirm("Delete this earlier draft? That cannot be undone.")) return;
    store(without(state));
    showList();
  }

  function drawEntry(state, title, isListed) {
    const lines = draft.text.split("\n");
    return el("li.passage", null,
      el("div.title", null,
        el("h3", null, title),
        el("div.buttons", null,
          isListed && el("button", { onclick: () => forget(state) }, "Delete"),
          el("button.primary", { onclick: () => bringBack(state, isListed) }, "Bring back"))),
      state.text === draft.text
        ? el("p.quiet", null, "It has the same text as your draft.")
        : drawPatch(lines, patchBetween(lines, state.text.split("\n")), previewLines));
  }

  function showList() {
    const when = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    showDialog("Earlier drafts",
      el("p.quiet", null, "Each shows how it differs from your draft."),
      el("ol", null,
        list().map((state) => drawEntry(state, `${(state.own ?? draft.served).name}, ${when(state.at)}`, true)),
        draft.state.own && drawEntry(draft.servedState, `${draft.served.name}, which the page started with`, false)));
  }

  function showButton() {
    byId("earlier").hidden = list().length === 0 && !draft.state.own;
  }

  for (const store of [sharedStore, ownStore]) {
    const aside = storage.getShared("aside", store);
    if (aside && putAside(aside)) storage.remove("aside", store);
  }
  byId("earlier").onclick = showList;
  draft.onDisplace = putAside;
  draft.subscribe(showButton);
  storage.watch("earlier", showButton);
  showButton();
  return putAside;
}
