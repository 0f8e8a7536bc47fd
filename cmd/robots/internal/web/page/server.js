// All that the page asks of the server, and what it says when there is no answer.

import { byId } from "./dom.js";

const pingInterval = 2000;

const stopped = "The server has stopped. Your draft is kept, and you can still edit, copy and download it. Run robots serve again to go on.";
const replaced = "The server now has another file, or a changed one. Reload to open it. Each file's draft is kept.";

// A Refusal is the server's reason for not answering a question, fit to show.
export class Refusal extends Error {}

let version = "";
let limits = { question: Infinity };
let onReturn = () => {};

function setTrouble(text) {
  const banner = byId("trouble");
  if (banner.textContent === text) return;
  banner.textContent = text;
  document.body.classList.toggle("cut-off", text !== "");
  if (text === "") onReturn();
}

// The server hangs up on a request that is too large, which would look as if it had stopped.
function checkSize(body = "") {
  const [parts, limit] = body instanceof FormData ? [[...body.values()], limits.upload] : [[body], limits.question];
  // A character takes three bytes at most, so a short text needs no count.
  if (body.length * 3 < limit || new Blob(parts).size < limit) return;
  throw new Refusal(`that is more than ${limit >> 20} MiB, which is too much to read`);
}

// ask returns null if the question was given up, or the server is not there.
export async function ask(path, question, signal) {
  const body = question instanceof FormData ? question : JSON.stringify(question);
  checkSize(body);
  let response, text;
  try {
    response = await fetch(path, { method: "POST", headers: { "Robots-Version": version }, body, signal });
    text = await response.text();
  } catch {
    if (!signal?.aborted) setTrouble(stopped);
    return null;
  }
  setTrouble(response.status === 409 ? replaced : "");
  if (response.status === 409 || signal?.aborted) return null;
  if (!response.ok) throw new Refusal(text.trim());
  return JSON.parse(text);
}

const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));

// open returns the loaded file. From then on, whenBack is called each time that the server returns.
export async function open(whenBack) {
  let opening;
  while (!(opening = await ask("open"))) await sleep(pingInterval);
  ({ version, limits } = opening);
  onReturn = whenBack;
  setInterval(() => ask("ping"), pingInterval);
  return opening;
}

// latest returns a function that brings a section up to date. Each call gives up the
// question before it, so a late answer never replaces a newer one.
export function latest(path, section, { question, show, refuse }) {
  let current;
  return async (pause = 0) => {
    current?.abort();
    const { signal } = (current = new AbortController());
    section.ariaBusy = true;
    if (pause > 0) await sleep(pause);
    if (signal.aborted) return;
    const asked = question();
    try {
      const answer = await ask(path, asked, signal);
      if (!answer || signal.aborted) return;
      show(answer, asked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refuse(error.message);
    }
    section.ariaBusy = false;
  };
}
