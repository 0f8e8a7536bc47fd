// This file joins the page's parts. None of them knows a rule of robots.txt: each
// sends the draft to the server, and draws the answer.

import { startChanges } from "./changes.js";
import { byId, say } from "./dom.js";
import { Editor } from "./editor.js";
import { startExport } from "./export.js";
import { startFindings } from "./findings.js";
import { startGrid } from "./grid.js";
import { startAgents, startURLs } from "./inputs.js";
import { startSaving } from "./saving.js";
import { open } from "./server.js";
import { Storage } from "./storage.js";

// With more text than this, answers and saving wait for a pause in the typing, which they would otherwise slow.
const largeInput = 100_000;
const typingPause = 200;

const opening = await open(() => refreshAll());
const storage = new Storage(opening.key);

const editor = new Editor(storage.get("draft")?.text ?? opening.text, () => {
  refreshAll(pause());
  save.draft();
});
const agents = startAgents(storage.get("agents") ?? [], () => {
  refreshGrid();
  save.agents(agents.list);
});
startURLs(storage.get("urls") ?? opening.urls, () => {
  refreshGrid(pause());
  refreshChanges(pause());
  save.urls();
});

const pause = () => (editor.text.length + byId("urls").textLength > largeInput ? typingPause : 0);

// The draft is judged as it is downloaded, with the file's own byte-order mark and line ends.
const file = () => opening.mark + (opening.newline === "\n" ? editor.text : editor.text.replaceAll("\n", opening.newline));

const save = startSaving({ storage, editor, opening, pause });
const refreshFindings = startFindings({ editor, file, mark: opening.mark, explanations: opening.explanations });
const refreshGrid = startGrid({ editor, file, agents, knownAsOf: opening.knownAsOf });
const refreshChanges = startChanges({ editor, file, loadedText: opening.text });
startExport({ editor, file });

function refreshAll(wait) {
  refreshFindings(wait);
  refreshGrid(wait);
  refreshChanges(wait);
}

byId("name").textContent = opening.name;
document.querySelector("main").hidden = false;
refreshAll();
if (editor.text !== opening.text) say("This is your draft from before.");
