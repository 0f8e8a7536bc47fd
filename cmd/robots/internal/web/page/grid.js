// Who gets in: the grid's filters, its pages, and the cell that is chosen.

import { agentName, byId, el, fill, firstAndMore, notice, number } from "./dom.js";
import { latest } from "./server.js";
import { drawTable, fillTable, keepFocus, shapeOf, signed, verdictClass, wholeSite } from "./table.js";

// startGrid returns the function that brings it up to date.
export function startGrid({ editor, file, agents, knownAsOf }) {
  const putTable = keepFocus(byId("grid"));
  let answer = { rows: [], columns: [] };
  let shape = "";
  let page = 0;
  let blockedFor = "";
  let chosen = null; // It is held by name, so that it lasts while edits move the rows.

  const actions = {
    choose(row, column) {
      chosen = { agent: row.agents[0], purpose: row.purpose, url: column.url };
      const line = showChoice();
      if (line) editor.reveal(line);
    },
    filter: (row) => setFilter(row.agents[0]),
    remove: (row) => agents.remove(row.agents[0]),
  };

  function setFilter(agent) {
    blockedFor = agent;
    turnTo(0);
  }

  function turnTo(wanted) {
    page = Math.max(wanted, 0);
    refresh();
  }

  // showChoice returns the line to look at, if there is one.
  function showChoice() {
    const r = answer.rows.findIndex((row) => row.purpose === chosen?.purpose && row.agents.includes(chosen.agent));
    const c = answer.columns.findIndex((column) => column.url === chosen?.url);
    for (const button of byId("grid").querySelectorAll("[aria-pressed=true]")) button.ariaPressed = false;
    if (r < 0 || c < 0) {
      editor.mark([], 0);
      fill(byId("choice"));
      return 0;
    }
    const row = answer.rows[r];
    const { spans = [], habits = [] } = row;
    const { verdict, grounds, line } = row.cells[c];
    const target = line ?? spans[0]?.[0];
    byId("grid").querySelectorAll("tr.crawlers")[r].querySelectorAll(".cell")[c].ariaPressed = true;
    editor.mark(spans, line);
    fill(byId("choice"),
      el("p", null,
        el(`strong.verdict.${verdictClass(verdict)}`, null, signed(verdict)), " ",
        el("code", null, answer.columns[c].url.slice(0, 300) || wholeSite.label), " for ", el("bdi", null, firstAndMore(row.agents)), ": ", el("bdi", null, `${row.group}, ${grounds}`), " ",
        target && el("button.link", { onclick: () => editor.goTo(target) }, `Go to line ${target}`)),
      habits.length > 0 && el("details.quiet", null,
        el("summary", null, "How these crawlers read a file"),
        habits.map((text) => el("p", null, `${text}.`))));
    return target;
  }

  function showFilters({ total, matching, pageSize, columns }, { find }) {
    const start = page * pageSize;
    byId("filters").hidden = total <= pageSize && !blockedFor && !find;
    byId("show-all").hidden = !blockedFor;
    byId("show-all").textContent = `Blocked for ${agentName(blockedFor)}: show all`;
    byId("range").textContent = matching ? `${number(start + 1)} to ${number(start + columns.length)} of ${number(matching)}` : "No URL matches";
    byId("previous").ariaDisabled = page === 0;
    byId("next").ariaDisabled = start + pageSize >= matching;
  }

  function show(fresh, asked) {
    const { total, rows, refusals = [], notes = [], preferences = [] } = fresh;
    answer = { ...fresh, columns: total === 0 ? [wholeSite] : (fresh.columns ?? []) };
    page = answer.page;
    if (!rows.some((row) => row.agents.includes(blockedFor))) blockedFor = "";
    showFilters(answer, asked);

    if (shapeOf(answer) !== shape) {
      shape = shapeOf(answer);
      putTable(drawTable(answer, actions));
    }
    fillTable(byId("grid"), answer);
    showChoice();
    byId("legend").textContent = total === 0 ? "Add URLs to test each" : `${signed("allowed")}\u2003${signed("blocked")}`;
    fill(byId("refusals"), refusals.map(notice));
    fill(byId("grid-notes"),
      notes.map(notice),
      preferences.length > 0 && [el("h3", null, "AI preferences"), ...preferences.map((text) => el("p", null, text))],
      el("p.quiet", null, `Crawlers as they were known in ${knownAsOf}.`));
  }

  const refresh = latest("grid", byId("grid-section"), {
    question: () => ({ file: file(), urls: byId("urls").value, agents: agents.list, find: byId("find").value, blockedFor, page }),
    show,
    refuse(reason) {
      answer = { rows: [], columns: [] };
      shape = "";
      showChoice();
      byId("filters").hidden = true;
      fill(byId("grid"), notice(reason));
      fill(byId("refusals"));
      fill(byId("grid-notes"));
    },
  });

  byId("find").oninput = () => turnTo(0);
  byId("previous").onclick = () => turnTo(page - 1);
  byId("next").onclick = () => turnTo(page + 1);
  byId("show-all").onclick = () => {
    setFilter("");
    byId("grid").querySelector("[tabindex='0']")?.focus();
  };
  return refresh;
}
