// This file joins the page's parts. None of them knows a rule of robots.txt: each
// sends the draft to the server, and draws the answer.

import { startChanges } from "./changes.js";
import { startControls } from "./controls.js";
import { byId, say } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { startFiles } from "./files.js";
import { startFindings } from "./findings.js";
import { startGrid } from "./grid.js";
import { startAgents, startURLs } from "./inputs.js";
import { startSaving } from "./saving.js";
import { open, watch } from "./server.js";
import { Storage } from "./storage.js";

// With more text than this, answers and saving wait for a pause in the typing, which they would otherwise slow.
const largeInput = 100_000;
const typingPause = 200;

const { opening, served } = await open();
const storage = new Storage(opening.key);
const draft = new Draft(served, storage.getOwn("draft"));
const editor = new Editor(draft);

const pause = () => (draft.text.length + byId("urls").textLength > largeInput ? typingPause : 0);

const { saveURLs, saveAgain } = startSaving({ storage, draft, pause });
const agents = startAgents(storage, () => {
  refreshVerdicts();
  saveAgain();
});
startURLs(storage.getOwn("urls") ?? opening.urls, (isCleared) => {
  if (isCleared) grid.clearFilters();
  refreshVerdicts(pause());
  saveURLs();
});
const refreshFindings = startFindings({ draft, editor, explanations: opening.explanations });
const grid = startGrid({ draft, editor, agents, knownAsOf: opening.knownAsOf });
const refreshChanges = startChanges({ draft, agents });
startControls(draft);
startFiles(draft);

function refreshVerdicts(wait) {
  grid.refresh(wait);
  refreshChanges(wait);
}

function refreshAll(wait) {
  refreshFindings(wait);
  refreshVerdicts(wait);
}

draft.subscribe(() => {
  say(""); // The last message was about the text before.
  refreshAll(pause());
});
watch(draft, refreshAll);
document.querySelector("main").hidden = false;
refreshAll();
if (draft.hasWork) say("This is your draft from before.");
