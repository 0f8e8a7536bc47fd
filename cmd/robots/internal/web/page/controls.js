// The buttons and keys that move through the draft's history.

import { byId, say } from "./dom.js";

// shortcutLetter goes by the key's position on a layout that has no Latin letters, as browsers do.
function shortcutLetter({ key, code }) {
  return (/^[ -~]$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
}

export function startControls(draft) {
  // A disabled button would drop the keyboard's focus, so these only look it.
  function show() {
    byId("undo").ariaDisabled = !draft.canUndo;
    byId("redo").ariaDisabled = !draft.canRedo;
    byId("revert").ariaDisabled = !draft.isEdited;
    byId("rebase").hidden = !draft.isEdited;
    byId("name").textContent = draft.start.name;
  }

  document.addEventListener("keydown", (event) => {
    const letter = shortcutLetter(event);
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (letter !== "z" && (letter !== "y" || event.metaKey))) return;
    if (event.target.closest("input, dialog, #urls-section")) return; // There it means another text.
    event.preventDefault();
    if (letter === "z" && !event.shiftKey) draft.undo();
    else draft.redo();
  });
  byId("undo").onclick = () => draft.undo();
  byId("redo").onclick = () => draft.redo();
  byId("revert").onclick = () => draft.startOver();
  byId("rebase").onclick = () => {
    const { newline, mark } = draft.start;
    draft.startFrom({ name: "your text", text: draft.text, newline, mark });
    byId("change-count").focus();
    say("Changes are now counted from this text.");
  };
  draft.subscribe(show);
  show();
}
