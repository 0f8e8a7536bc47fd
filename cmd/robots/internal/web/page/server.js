// All that the page asks of the server, and what it says when there is no answer.

import { byId, el, fill } from "./dom.js";

const pingInterval = 2000;

// A server that is suspended takes a request, and never answers it.
const pingTimeout = 4000;

const stopped = "The server is not answering. Your draft is kept, and you can still edit, copy and download it. If you paused the server with Ctrl-Z, type fg. If it has stopped, run: ";
const replaced = "The server now has another file. Reload to open it. Each file's draft is kept.";

// A Refusal is the server's reason for not answering a question, fit to show.
export class Refusal extends Error {}

let opening = { key: "", command: "robots serve", limits: { question: Infinity } };
let trouble = "";
let onReturn = () => {};

function setTrouble(text) {
  if (trouble === text) return;
  trouble = text;
  fill(byId("trouble"), text, text === stopped && el("code", null, opening.command));
  document.body.classList.toggle("cut-off", text !== "");
  if (text === "") onReturn();
}

// The server hangs up on a request that is too large, which would look as if it had stopped.
export function checkSize(body = "") {
  const [parts, limit] = body instanceof FormData ? [[...body.values()], opening.limits.upload] : [[body], opening.limits.question];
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
    response = await fetch(path, { method: "POST", headers: { "Robots-Key": opening.key }, body, signal });
    text = await response.text();
  } catch {
    if (signal?.reason?.name !== "AbortError") setTrouble(stopped);
    return null;
  }
  setTrouble(response.status === 409 ? replaced : "");
  if (response.status === 409 || signal?.aborted) return null;
  if (!response.ok) throw new Refusal(text.trim());
  return JSON.parse(text);
}

const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));

// open returns what the page starts from, and the served file.
export async function open() {
  for (; ; await sleep(pingInterval)) {
    opening = (await ask("open", {})) ?? opening;
    const served = opening.key && (await ask("served", {}));
    if (served) return { opening, served };
  }
}

// watch tells the draft when the served file changes, and calls whenBack each time that the server returns.
export async function watch(draft, whenBack) {
  onReturn = whenBack;
  for (;;) {
    await sleep(pingInterval);
    let problem = "";
    try {
      const served = await ask("served", { version: draft.served.version }, AbortSignal.timeout(pingTimeout));
      if (served) draft.serve(served);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = `The served file cannot be read now: ${error.message}.`;
    }
    if (byId("file-error").textContent !== problem) byId("file-error").textContent = problem;
  }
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
