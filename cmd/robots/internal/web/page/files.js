// Open, Copy and Download. Only Open needs the server.

import { byId, copy, el, notice, say, showDialog } from "./dom.js";
import { Refusal, ask, checkSize } from "./server.js";

// One of these stands for a byte that is not UTF-8; see text.go.
const standIn = /([\uf780-\uf7ff])/;

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1]);
    reader.onerror = () => reject(new Refusal("it cannot be read"));
    reader.readAsDataURL(file);
  });
}

export function startFiles(draft) {
  async function open(file) {
    try {
      checkSize(file);
      const opened = await ask("file", { body: await asBase64(file) });
      if (!opened) throw new Refusal("that needs the server");
      draft.startFrom({ ...opened, name: file.name });
      say(`Opened ${file.name}. Changes are counted from there.`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      showDialog(`${file.name} was not opened`, notice(error.message));
    }
  }

  byId("open").onclick = () => byId("robots-file").click();
  byId("robots-file").onchange = ({ target }) => {
    if (target.files.length > 0) open(target.files[0]);
    target.value = ""; // Otherwise the same file could not be chosen again.
  };
  // A browser would leave the page to show a file that is dropped beside a box.
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    if (byId("draft-pane").contains(event.target)) open(event.dataTransfer.files[0]);
  };

  byId("copy").onclick = () => copy(draft.text, standIn.test(draft.text) ? "Copied, but the bytes that are not UTF-8 need a download." : "Copied.");
  byId("download").onclick = () => {
    const parts = draft.asFile().split(standIn).map((part, i) => (i % 2 ? Uint8Array.of(part.charCodeAt(0) & 0xff) : part));
    const href = URL.createObjectURL(new Blob(parts, { type: "text/plain" }));
    el("a", { href, download: "robots.txt" }).click();
    say("Put the download on your site, as /robots.txt.");
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}
