// Block, Allow and Fix all show their lines before they change the draft.

import { closeDialog, el, say, sentence, showDialog } from "./dom.js";
import { drawPatch, patchBetween } from "./preview.js";
import { Refusal, ask } from "./server.js";

const previewLines = 500;

// propose asks the server at a path for a new text, and offers it under a title.
export async function propose(draft, title, path, question) {
  const asked = draft.text;
  let answer;
  try {
    answer = await ask(path, { file: draft.asFile(), ...question });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return showDialog(title, el("p.notice", null, sentence(`nothing was changed: ${error.message}`)));
  }
  if (!answer) return say("That needs the server, so nothing was changed.");
  if (answer.text === asked) return say("The draft says that already.");

  function apply() {
    closeDialog();
    if (draft.text !== asked) return say("The draft has changed meanwhile, so nothing was changed.");
    draft.replace(answer.text);
    say("Done. Undo takes it back.");
  }

  const lines = asked.split("\n");
  showDialog(title,
    el("ul", null, (answer.effects ?? []).map((text) => el("li", null, sentence(text)))),
    drawPatch(lines, patchBetween(lines, answer.text.split("\n")), previewLines),
    el("div.buttons", null,
      el("button", { onclick: closeDialog }, "Cancel"),
      el("button.primary", { id: "apply", onclick: apply }, "Change the draft")));
}
