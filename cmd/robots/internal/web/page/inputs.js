// What the owner asks about: URLs, and crawlers of their own.

import { byId, counted, say, sentence } from "./dom.js";
import { Refusal, ask } from "./server.js";
import { ownStore } from "./storage.js";

// askOrSay is ask, with the server's refusal shown in an element.
async function askOrSay(id, path, question) {
  byId(id).textContent = "";
  try {
    const answer = await ask(path, question);
    if (!answer) throw new Refusal("that needs the server");
    return answer;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    byId(id).textContent = sentence(`not added: ${error.message}`);
    return null;
  }
}

// startURLs tells onChange whether the box is now empty.
export function startURLs(text, onChange) {
  const box = byId("urls");
  let cleared = "";

  function changed() {
    byId("files-error").textContent = "";
    if (box.value !== "") cleared = "";
    byId("clear-urls").textContent = cleared ? "Bring back" : "Clear";
    onChange(box.value === "");
  }

  async function addFiles(files) {
    const form = new FormData();
    form.append("box", box.value);
    for (const file of files) form.append("file", file);
    box.readOnly = true; // The answer replaces the box, so what is typed meanwhile would be lost.
    const answer = await askOrSay("files-error", "urls", form);
    box.readOnly = false;
    if (!answer) return;
    box.value = answer.urls;
    changed();
    byId("files-error").textContent = (answer.leftOut ?? []).map(sentence).join(" ");
    say(`The box now has ${counted(answer.count, "URL")}.`);
  }

  box.value = text;
  box.oninput = changed;
  box.ondrop = (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    addFiles(event.dataTransfer.files);
  };
  byId("choose-files").onclick = () => byId("url-files").click();
  byId("url-files").onchange = ({ target }) => {
    if (target.files.length > 0) addFiles([...target.files]);
    target.value = ""; // Otherwise the same file could not be chosen again.
  };
  byId("clear-urls").onclick = () => {
    [box.value, cleared] = [cleared, box.value];
    changed();
  };
}

// The list is read from the storage each time, since another tab may have changed it.
export function startAgents(storage, onChange) {
  const list = () => storage.getShared("agents") ?? storage.getShared("agents", ownStore) ?? [];

  function store(agents) {
    storage.setShared("agents", agents);
    onChange();
  }

  byId("agent").oninput = () => (byId("agent-error").textContent = "");
  byId("add-agent").onsubmit = async (event) => {
    event.preventDefault();
    const all = await askOrSay("agent-error", "agents", { agents: list(), typed: byId("agent").value });
    if (!all) return;
    byId("agent").value = "";
    store([...new Set([...list(), ...all])]);
  };
  storage.watch("agents", onChange);
  return { list, remove: (name) => store(list().filter((other) => other !== name)) };
}
