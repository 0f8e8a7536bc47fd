// What the owner asks about: URLs, and crawlers of their own.

import { byId, counted, say, sentence } from "./dom.js";
import { Refusal, ask } from "./server.js";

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

export function startURLs(text, onChange) {
  const box = byId("urls");
  let cleared = "";

  function changed() {
    byId("files-error").textContent = "";
    if (box.value !== "") cleared = "";
    byId("clear-urls").textContent = cleared ? "Bring back" : "Clear";
    onChange();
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

export function startAgents(list, onChange) {
  const agents = {
    list,
    remove(name) {
      agents.list = agents.list.filter((other) => other !== name);
      onChange();
    },
  };
  byId("agent").oninput = () => (byId("agent-error").textContent = "");
  byId("add-agent").onsubmit = async (event) => {
    event.preventDefault();
    const all = await askOrSay("agent-error", "agents", { agents: agents.list, typed: byId("agent").value });
    if (!all) return;
    agents.list = all;
    byId("agent").value = "";
    onChange();
  };
  return agents;
}
