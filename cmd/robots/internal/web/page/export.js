// Copy and Download. Neither needs the server.

import { byId, el, say } from "./dom.js";

// One of these stands for a byte that is not UTF-8; see text.go.
const standIn = /([\uf780-\uf7ff])/;

export function startExport({ editor, file }) {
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
}
