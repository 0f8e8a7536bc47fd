// Who gets in: the grid's filters, its pages, and the cell that is chosen.

import { showBlocked } from "./blocked.js";
import { agentName, byId, el, fill, notice, number, rowName } from "./dom.js";
import { propose } from "./propose.js";
import { latest } from "./server.js";
import { drawTable, fillTable, keepFocus, purposes, reveal, shapeOf, signed, verdictClass, wholeSite } from "./table.js";

// startGrid returns the functions that bring it up to date, and clear its filters.
export function startGrid({ draft, editor, agents, knownAsOf }) {
  const putTable = keepFocus(byId("grid"));
  let answer = { rows: [], columns: [] };
  let shape = "";
  let page = 0;
  let blockedFor = ""; // the crawler whose list is shown in the grid's place
  let chosen = null; // It is held by name, so that it lasts while edits move the rows.
  const verb = (allow) => (allow ? "Allow" : "Block");

  const actions = {
    choose(row, column) {
      chosen = { agent: row.agents[0], purpose: row.purpose, url: column.url };
      const line = showChoice();
      reveal(byId("grid").querySelector("[aria-pressed=true]"));
      if (line) editor.reveal(line);
    },
    async listBlocked(row) {
      blockedFor = row.agents[0];
      await refresh();
      byId("show-all").focus();
    },
    remove: (row) => agents.remove(row.agents[0]),
    editPurpose: (purpose, allow) => propose(draft, `${verb(allow)} the whole site: ${purposes[purpose]}`, "edit", { purpose, allow }),
  };

  function turnTo(wanted) {
    page = Math.max(wanted, 0);
    byId("grid").scrollLeft = 0;
    refresh();
  }

  // drawEdit offers the opposite of a cell's verdict, for all the crawlers of its row or for one.
  function drawEdit(row, { url }, verdict) {
    const who = row.agents.length > 1 && el("select", { id: "cell-agent", ariaLabel: "For whom" },
      el("option", { value: "" }, `all ${row.agents.length} in this row`),
      row.agents.map((agent) => el("option", { value: agent }, agentName(agent).slice(0, 80))));
    const what = url ? "this URL" : "the whole site";
    function edit(allow) {
      const some = who.value ? { agents: [who.value] } : row;
      chosen.agent = some.agents[0]; // The choice follows this crawler into its new row.
      propose(draft, `${verb(allow)} ${url.slice(0, 300) || what} for ${rowName(some)}`, "edit", { agents: some.agents, url, allow });
    }
    const button = (allow) => el("button", { id: `${verb(allow)}-cell`.toLowerCase(), onclick: () => edit(allow) }, `${verb(allow)} ${what}`);
    return el("p.actions", null, verdict !== "blocked" && button(false), verdictClass(verdict) !== "allowed" && button(true), who && ["for", who]);
  }

  // showChoice returns the line to look at, if there is one.
  function showChoice() {
    const r = answer.rows.findIndex((row) => row.purpose === chosen?.purpose && row.agents.includes(chosen.agent));
    const c = answer.columns.findIndex((column) => column.url === chosen?.url);
    for (const button of byId("grid").querySelectorAll("[aria-pressed=true]")) button.ariaPressed = false;
    if (r < 0 || c < 0 || blockedFor) {
      editor.mark([], 0);
      fill(byId("choice"));
      return 0;
    }
    const row = answer.rows[r];
    const { spans = [], habits = [] } = row;
    const { verdict, grounds, line } = row.cells[c];
    const target = line ?? spans[0]?.[0];
    const button = byId("grid").querySelectorAll("tr.crawlers")[r].querySelectorAll(".cell")[c];
    const hadFocus = byId("choice").contains(document.activeElement);
    button.ariaPressed = true;
    editor.mark(spans, line);
    fill(byId("choice"),
      el("p", null,
        el(`strong.verdict.${verdictClass(verdict)}`, null, signed(verdict)), " ",
        el("code", null, answer.columns[c].url.slice(0, 300) || wholeSite.label), " for ", el("bdi", null, rowName(row)), ": ", el("bdi", null, `${row.group}, ${grounds}`), " ",
        target && el("button.link", { onclick: () => editor.goTo(target) }, `Go to line ${target}`)),
      drawEdit(row, answer.columns[c], verdict),
      habits.length > 0 && el("details.quiet", null,
        el("summary", null, "How these crawlers read a file"),
        habits.map((text) => el("p", null, `${text}.`))));
    if (hadFocus) button.focus({ preventScroll: true });
    return target;
  }

  function showFilters({ total, matching, pageSize, columns }, { find }) {
    const start = page * pageSize;
    byId("filters").hidden = total <= pageSize && !find;
    byId("range").textContent = matching ? `${number(start + 1)} to ${number(start + columns.length)} of ${number(matching)}` : "No URL matches";
    byId("previous").ariaDisabled = page === 0;
    byId("next").ariaDisabled = start + pageSize >= matching;
  }

  const showList = () => byId("grid-section").classList.toggle("listing", blockedFor !== "");

  function show(fresh, asked) {
    const { total, rows, refusals = [], notes = [], preferences = [] } = fresh;
    answer = { ...fresh, columns: total === 0 ? [wholeSite] : (fresh.columns ?? []) };
    page = answer.page;
    const listed = rows.find((row) => row.agents.includes(blockedFor));
    if (listed) showBlocked(rowName(listed), fresh.blocked ?? [], asked.find !== "");
    else blockedFor = "";
    showList();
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
    question: () => ({ file: draft.asFile(), urls: byId("urls").value, agents: agents.list(), find: byId("find").value, blockedFor, page }),
    show,
    refuse(reason) {
      answer = { rows: [], columns: [] };
      shape = blockedFor = "";
      showList();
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
    blockedFor = "";
    showList();
    showChoice();
    byId("grid").querySelector("[tabindex='0']")?.focus();
  };

  function clearFilters() {
    byId("find").value = blockedFor = "";
    page = 0;
  }

  return { refresh, clearFilters };
}
