// Lint's findings: in short beside their lines, and in full below the editor.

import { agentName, byId, counted, el, fill, notice, number, say, sentence } from "./dom.js";
import { drawPatch } from "./preview.js";
import { propose } from "./propose.js";
import { ask, latest } from "./server.js";

const signs = { error: "✕", warning: "!", note: "i" };

// The list grows by this many at a time, since it is drawn again at each keystroke.
const listStep = 20;
const mostFixLines = 8;

// withCode shows the parts of an explanation that stand between backquotes as code.
const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? el("code", null, part) : part));

// startFindings returns the function that brings them up to date.
export function startFindings({ draft, editor, explanations }) {
  const section = byId("findings-section");
  let findings = [];
  let total = 0;
  let checked = ""; // the text that the findings are about
  let listed = listStep;
  const cards = () => [...byId("findings").querySelectorAll(".finding")];

  // A patch counts lines, so it must never meet a text that has changed since.
  async function applyFix(finding, click) {
    if (click.detail > 1) return; // The second click of a double one would meet the next finding.
    const text = checked;
    const fixed = text === draft.text && (await ask("fix", { file: draft.start.mark + text, patch: finding.patch }));
    if (text !== draft.text) return say("The draft has changed since that finding, so nothing was fixed.");
    if (!fixed) return say("A fix needs the server, so nothing was fixed.");
    draft.replace(fixed.file);
    if (!section.contains(document.activeElement)) byId("draft").focus({ preventScroll: true });
    say(`Fixed line ${finding.line}. Undo takes it back.`);
  }

  function card(finding) {
    const { mistake, advice } = explanations[finding.code];
    return el(`li.finding.${finding.severity}`, { tabIndex: -1 },
      el("div.title", null,
        el("strong.severity", null, el("span.sign", { ariaHidden: true }, signs[finding.severity]), finding.severity),
        el("button.link", { onclick: () => editor.goTo(finding.line) }, `line ${finding.line}`),
        el("span.quiet", null, finding.code),
        finding.patch && el("div.buttons", null,
          el("button.fix", { ariaLabel: `Fix line ${finding.line}: ${finding.code}`, onclick: (click) => applyFix(finding, click) }, "Fix"))),
      el("p", null, sentence(finding.message)),
      finding.patch && drawPatch(editor.lines, finding.patch, mostFixLines),
      finding.withheld && el("p.withheld", null, `No fix is offered: ${finding.withheld}.`),
      el("p.quiet", null, withCode(`${mistake} ${advice}`)),
      finding.url && el("p.quiet", null, `For example, ${agentName(finding.agent)} may ${finding.allowed ? "" : "not "}fetch `, el("code", null, finding.url), "."));
  }

  function drawList() {
    const shown = Math.min(listed, findings.length);
    const focused = cards().findIndex((card) => card.contains(document.activeElement));
    const hadFocus = byId("findings").contains(document.activeElement);
    fill(byId("findings"),
      el("ol", null, findings.slice(0, shown).map(card)),
      shown < findings.length && el("button", { onclick: () => showCard(shown) }, "Show more"),
      shown === findings.length && shown < total && notice(`these are the first ${number(shown)}; mend some to see the rest`));
    // The focus stays where it was in the list, which after a fix is the next finding.
    const next = cards()[Math.min(focused, shown - 1)];
    if (hadFocus) (next?.querySelector(".fix") ?? next ?? section).focus({ preventScroll: true });
  }

  function showCard(index) {
    if (index >= listed) {
      listed = index + listStep;
      drawList();
    }
    cards()[index].focus();
  }

  // The list below is the keyboard's way to these buttons.
  function beside(line) {
    const onLine = findings.filter((finding) => finding.line === line);
    if (onLine.length === 0) return null;
    const [gravest] = onLine;
    const others = onLine.length > 1 ? `(+${onLine.length - 1}) ` : "";
    const nodes = [
      gravest.patch && el("button.fix", { tabIndex: -1, onclick: (click) => applyFix(gravest, click) }, "Fix"),
      el("button.message", { tabIndex: -1, title: gravest.message, onclick: () => showCard(findings.indexOf(gravest)) }, others + gravest.message),
    ];
    return { severity: gravest.severity, sign: signs[gravest.severity], nodes };
  }

  function show({ findings: found = [], totals }) {
    findings = found;
    total = Object.values(totals).reduce((sum, n) => sum + n, 0);
    checked = draft.text;
    const hasSeveralFixes = findings.filter((finding) => finding.patch).length > 1;
    if (!hasSeveralFixes && document.activeElement === byId("fix-all")) section.focus({ preventScroll: true });
    byId("fix-all").hidden = !hasSeveralFixes;
    const counts = Object.keys(signs).filter((severity) => totals[severity]).map((severity) => counted(totals[severity], severity));
    byId("finding-count").textContent = counts.join(", ") || "None. No mistake was found.";
    editor.annotate(beside);
    drawList();
  }

  byId("fix-all").onclick = () => propose(draft, "Fix all", "fix-all");
  return latest("findings", section, {
    question: () => ({ file: draft.asFile() }),
    show,
    refuse(reason) {
      show({ totals: {} });
      byId("finding-count").textContent = "Not checked";
      fill(byId("findings"), notice(reason));
    },
  });
}
