// What is saved and when, so that no draft is lost: not to a reload, another tab or Start over.

import { byId, fill, notice } from "./dom.js";

// startSaving returns the functions to call when each part of the owner's work changes.
export function startSaving({ storage, editor, opening, pause }) {
  let base = storage.get("draft")?.version ?? opening.version; // the file that the draft was begun on
  let aside = storage.get("aside");
  const pending = new Set();
  let timer;

  const currentDraft = () => (editor.text === opening.text ? null : { text: editor.text, version: base });
  const putAside = (draft) => storage.set("aside", (aside = draft));
  const saveURLs = () => storage.set("urls", byId("urls").value);

  function saveDraft() {
    const displaced = storage.fromOtherTab("draft");
    if (displaced) putAside(displaced);
    storage.set("draft", currentDraft());
  }

  function saveSoon(save) {
    pending.add(save);
    clearTimeout(timer);
    if (pause() > 0) timer = setTimeout(saveNow, pause());
    else saveNow();
  }

  function saveNow() {
    for (const save of pending) save();
    pending.clear();
    show();
  }

  // swapFor opens a draft, and puts the current one aside, as undo does not outlast a reload.
  function swapFor({ text, version }) {
    putAside(currentDraft() ?? aside);
    base = version;
    editor.replace(text);
  }

  function show() {
    byId("revert").ariaDisabled = !currentDraft();
    byId("earlier").hidden = !aside || aside.text === editor.text;
    fill(byId("notices"),
      (opening.notices ?? []).map(notice),
      base !== opening.version && notice("The file has changed since you began this draft. Start over opens the file as it is now."),
      !storage.isWhole && notice("This browser has no room to keep your work over a reload, so download the draft before you leave."));
  }

  byId("revert").onclick = () => swapFor(opening);
  byId("earlier").onclick = () => swapFor(aside);
  window.onpagehide = saveNow;
  window.onbeforeunload = (event) => {
    saveNow();
    if (!storage.isWhole) event.preventDefault();
  };
  show();

  return {
    draft() {
      if (!currentDraft()) base = opening.version;
      saveSoon(saveDraft);
    },
    urls: () => saveSoon(saveURLs),
    agents: (list) => saveSoon(() => storage.set("agents", list)),
  };
}
