// What is saved and when, and the notices about the draft's state.

import { byId, el, fill, notice } from "./dom.js";
import { startEarlier } from "./earlier.js";

// startSaving saves the draft as it changes. It returns a function to call when the URLs change,
// and one to call when the storage may have become full.
export function startSaving({ storage, draft, pause }) {
  const pending = new Set();
  let timer;
  let shown = "";
  const putAside = startEarlier({ storage, draft, onChange: () => queueMicrotask(() => saveSoon(saveDraft)) });

  function saveDraft() {
    const ofOtherTab = storage.setOwn("draft", draft.hasWork ? draft.state : null);
    if (ofOtherTab) putAside(ofOtherTab);
  }

  const saveURLs = () => storage.setOwn("urls", byId("urls").value);

  function saveSoon(save) {
    pending.add(save);
    clearTimeout(timer);
    if (pause() > 0) timer = setTimeout(saveNow, pause());
    else saveNow();
  }

  function saveNow() {
    for (const save of pending) save();
    pending.clear();
    showNotices();
  }

  function showNotices() {
    const { isOutdated, start: { notices = [] } } = draft;
    const wanted = JSON.stringify([notices, isOutdated, storage.isWhole]);
    if (wanted === shown) return; // A screen reader would read them out again.
    shown = wanted;
    fill(byId("notices"),
      notices.map(notice),
      isOutdated && el("p.notice", null, "The file has changed since you began this draft. Start over opens the file as it is now. ",
        el("button.link", { onclick: () => draft.acceptServed() }, "Keep my draft")),
      !storage.isWhole && notice("This browser has no room to keep your work, so download the draft before you leave. To make room, delete some earlier drafts."));
  }

  draft.subscribe(() => {
    saveSoon(saveDraft);
    showNotices();
  });
  window.onpagehide = saveNow;
  window.onbeforeunload = (event) => {
    saveNow();
    if (!storage.isWhole) event.preventDefault();
  };
  saveSoon(saveDraft);
  showNotices();
  return { saveURLs: () => saveSoon(saveURLs), saveAgain: () => saveSoon(saveDraft) };
}
