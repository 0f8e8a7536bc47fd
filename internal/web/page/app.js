// This file joins the page's parts. None of them knows a rule of robots.txt: each
// sends the draft to the server, and draws the answer.

import { startChanges } from "./changes.js";
import { byId, el, fill, notice } from "./dom.js";
import { Editor } from "./editor.js";
import { startFindings } from "./findings.js";
import { startGrid } from "./grid.js";
import { startAgents, startURLs } from "./inputs.js";
import { open } from "./server.js";
import { Storage } from "./storage.js";

// With more text than this, answers wait for a pause in the typing, which they would otherwise slow.
const largeInput = 100_000;
const typingPause = 200;

const opening = await open(() => refreshAll());
const storage = new Storage(opening.key);
const kept = storage.get("draft");
const editor = new Editor(kept?.text ?? opening.text, draftChanged);

// The draft is judged as it is downloaded, with the file's own byte-order mark and line ends.
const file = () => opening.mark + (opening.newline === "\n" ? editor.text : editor.text.replaceAll("\n", opening.newline));

// One of these stands for a byte that is not UTF-8; see text.go.
const standIn = /([\uf780-\uf7ff])/;

let hush;
function say(text) {
  byId("said").textContent = text;
  clearTimeout(hush);
  hush = setTimeout(() => (byId("said").textContent = ""), 5000);
}

const agents = startAgents(storage.get("agents") ?? [], () => {
  keep("agents", agents.list);
  refreshGrid();
});
startURLs(storage.get("urls") ?? opening.urls, urlsChanged, say);
const refreshFindings = startFindings({ editor, file, mark: opening.mark, explanations: opening.explanations, say });
const refreshGrid = startGrid({ editor, file, agents, knownAsOf: opening.knownAsOf });
const refreshChanges = startChanges({ editor, file, loadedText: opening.text });

function refreshAll(pause) {
  refreshFindings(pause);
  refreshGrid(pause);
  refreshChanges(pause);
}

function pauseForSize() {
  return editor.text.length + byId("urls").textLength > largeInput ? typingPause : 0;
}

// draftBase is the version of the file that the draft was begun on.
let draftBase = kept?.version ?? opening.version;
let aside = storage.get("aside");

function draftChanged() {
  refreshAll(pauseForSize());
  if (editor.text === opening.text) draftBase = opening.version;
  const displaced = storage.fromOtherTab("draft");
  if (displaced) putAside(displaced);
  keep("draft", currentDraft());
}

function currentDraft() {
  return editor.text === opening.text ? null : { text: editor.text, version: draftBase };
}

function putAside(draft) {
  storage.set("aside", (aside = draft));
}

// swapFor opens a draft, and puts the current one aside, as undo does not outlast a reload.
function swapFor({ text, version }) {
  putAside(currentDraft() ?? aside);
  draftBase = version;
  editor.replace(text);
}

function urlsChanged() {
  refreshGrid(pauseForSize());
  refreshChanges(pauseForSize());
  keep("urls", byId("urls").value);
}

function keep(field, value) {
  storage.set(field, value);
  showNotices();
}

function showNotices() {
  const edited = editor.text !== opening.text;
  byId("revert").ariaDisabled = !edited;
  byId("earlier").hidden = !aside || aside.text === editor.text;
  fill(byId("notices"),
    (opening.notices ?? []).map(notice),
    edited && draftBase !== opening.version && notice("This is your earlier draft, and the file has changed since you began it. Start over opens the file as it is now."),
    !storage.isWhole && notice("This browser has no room to keep your work over a reload, so download the draft before you leave."));
}

byId("revert").onclick = () => swapFor(opening);
byId("earlier").onclick = () => swapFor(aside);

byId("copy").onclick = () => navigator.clipboard.writeText(editor.text).then(
  () => say(standIn.test(editor.text) ? "Copied, but the bytes that are not UTF-8 need a download." : "Copied."),
  () => say("The browser would not copy. Select the draft, and copy it yourself."));

byId("download").onclick = () => {
  const parts = file().split(standIn).map((part, i) => (i % 2 ? Uint8Array.of(part.charCodeAt(0) & 0xff) : part));
  const href = URL.createObjectURL(new Blob(parts, { type: "text/plain" }));
  el("a", { href, download: "robots.txt" }).click();
  say("Put the download on your site, as /robots.txt.");
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

window.onbeforeunload = (event) => {
  if (!storage.isWhole) event.preventDefault();
};

byId("name").textContent = opening.name;
document.querySelector("main").hidden = false;
showNotices();
refreshAll();
if (kept && editor.text !== opening.text) say("This is your draft from before.");
