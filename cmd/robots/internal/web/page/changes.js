// What the draft changes against the loaded file, in the words of "robots diff".

import { agentName, byId, counted, el, fill, firstAndMore, notice, number } from "./dom.js";
import { latest } from "./server.js";

const mostNames = 8;

const andMore = (n) => n > 0 && el("li.quiet", null, `and ${number(n)} more; robots diff lists them all`);

function drawPassage({ who, items, more }) {
  return el("div.passage", null,
    who && el("h3", null, who),
    el("ul", null,
      items.map(({ now, text, grounds = [] }) => el("li", null,
        now ? [el(`strong.verdict.${now}`, null, `now ${now}`), " ", el("code", null, text)] : text,
        grounds.map((line) => el("p.quiet", null, line)))),
      andMore(more)));
}

function drawShift({ agents, lost = [], gained = [], lostCount, gainedCount }) {
  const names = agents.map(agentName).join(", ");
  const item = (word, verdict) => (url) => el("li", null, el(`strong.verdict.${verdict}`, null, word), " ", el("code", null, url));
  return el("div.passage", null,
    el("h3", null, `Of your URLs, ${number(lostCount)} lost and ${number(gainedCount)} gained`),
    agents.length <= mostNames
      ? el("p.quiet", null, names)
      : el("details.quiet", null, el("summary", null, firstAndMore(agents)), names),
    el("ul", null, lost.map(item("lost", "blocked")), gained.map(item("gained", "allowed")), andMore(lostCount + gainedCount - lost.length - gained.length)));
}

// startChanges returns the function that brings them up to date.
export function startChanges({ editor, file, loadedText }) {
  function show({ total, passages = [], more, habits = [], shifts = [], moreShifts, compared, urlsError }) {
    const edited = editor.text !== loadedText;
    byId("change-count").textContent = total > 0 ? `${counted(total, "change")} for crawlers` : edited ? "Edited, with no change for crawlers" : "No changes yet";
    if (total === 0) {
      return fill(byId("changes"), el("p.quiet", null, edited ? "Nothing: every crawler reads it as it reads the loaded file." : "Nothing yet. Edit the draft, and this says what each crawler gains or loses."));
    }
    fill(byId("changes"),
      passages.map(drawPassage),
      more > 0 && el("ul", null, andMore(more)),
      shifts.map(drawShift),
      moreShifts > 0 && el("ul", null, andMore(moreShifts)),
      urlsError ? notice(urlsError) : shifts.length === 0 && compared > 0 && el("p", null, `No crawler loses or gains any of the ${counted(compared, "URL")} in the grid.`),
      habits.map((text) => el("p.quiet", null, `${text}.`)));
  }

  return latest("changes", byId("changes-section"), {
    question: () => ({ file: file(), urls: byId("urls").value }),
    show,
    refuse(reason) {
      byId("change-count").textContent = "Not compared";
      fill(byId("changes"), notice(reason));
    },
  });
}
