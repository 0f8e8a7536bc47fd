// What the draft changes against its starting file, in the words of "robots diff".

import { byId, counted, el, fill, notice, number } from "./dom.js";
import { latest } from "./server.js";

const andMore = (n) => n > 0 && el("li.quiet", null, `and ${number(n)} more; robots diff lists them all`);

function drawPassage({ headline, items, more }) {
  return el("div.passage", null,
    el("h3", null, headline),
    el("ul", null,
      items.map(({ now, text, grounds = [] }) => el("li", null,
        now ? [el(`strong.verdict.${now}`, null, `now ${now}`), " ", el("code", null, text)] : text,
        grounds.map((line) => el("p.quiet", null, line)))),
      andMore(more)));
}

function drawShift({ who, rules }) {
  return el("div.passage", null,
    el("h3", null, `Your URLs, for ${who}`),
    el("ul", null, rules.map(({ now, rule, count, urls }) => el("li", null,
      el(`strong.verdict.${now}`, null, `${number(count)} ${now === "blocked" ? "lost" : "gained"}`),
      now === "blocked" ? ", by " : ", which the starting file blocks by ", el("bdi", null, rule),
      urls.map((url) => el("p.quiet", null, el("code", null, url))),
      count > urls.length && el("p.quiet", null, `and ${number(count - urls.length)} more`)))));
}

// startChanges returns the function that brings them up to date.
export function startChanges({ draft, agents }) {
  function show({ passages = [], more, habits = [], shifts = [], moreShifts, compared, urlsError }) {
    if (passages.length === 0) {
      byId("change-count").textContent = draft.isEdited ? "Edited, with no change for crawlers" : "No changes yet";
      return fill(byId("changes"), el("p.quiet", null, draft.isEdited ? "Nothing: every crawler reads it as it reads the starting file." : "Nothing yet. Edit the draft, and this says what each crawler gains or loses."));
    }
    const others = passages.length + more - 1;
    byId("change-count").textContent = passages[0].headline + (others > 0 ? `; see ${counted(others, "more change")}` : "");
    fill(byId("changes"),
      passages.map(drawPassage),
      more > 0 && el("ul", null, andMore(more)),
      shifts.map(drawShift),
      moreShifts > 0 && el("ul", null, andMore(moreShifts)),
      urlsError ? notice(urlsError) : shifts.length === 0 && compared > 0 && el("p", null, `No crawler loses or gains any of the ${counted(compared, "URL")} in the grid.`),
      habits.map((text) => el("p.quiet", null, `${text}.`)));
  }

  return latest("changes", byId("changes-section"), {
    question: () => ({ file: draft.asFile(), start: draft.asFile(draft.start.text), urls: byId("urls").value, agents: agents.list() }),
    show,
    refuse(reason) {
      byId("change-count").textContent = "Not compared";
      fill(byId("changes"), notice(reason));
    },
  });
}
