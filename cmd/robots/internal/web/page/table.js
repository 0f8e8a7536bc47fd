// The grid as a table. It is one stop for the Tab key, and the arrow keys move within it.

import { agentName, byId, el, number, rowName } from "./dom.js";

export const purposes = {
  yours: "Your own",
  search: "Search",
  training: "AI training",
  "ai-search": "AI search",
  user: "Fetching for a person",
  ads: "Ads",
  preview: "Link previews",
  other: "Other",
  unknown: "Other names, and the rest",
};

const signs = { allowed: "✓", blocked: "✕", open: "✓", "partly open": "◐" };

export const verdictClass = (verdict) => ({ open: "allowed", "partly open": "partly" })[verdict] ?? verdict;

export const signed = (verdict) => `${signs[verdict]} ${verdict}`;

// Columns are wider if a label has more characters than this.
const longLabel = 24;

// A long URL breaks before a slash or its query, if it can.
const breakable = (url) => url.split(/(?=[/?])/).flatMap((part) => [part, el("wbr")]);

export const wholeSite = { url: "", label: "Whole site" };

// shapeOf is the same for answers that differ only in what fillTable sets.
export const shapeOf = ({ rows, columns, total }) =>
  JSON.stringify([total, columns, rows.map(({ purpose, agents, group, mayIgnoreFile, canBlock, canAllow }) => [purpose, agents, group, mayIgnoreFile, canBlock, canAllow])]);

// fillTable touches only the cells that change, as laying out a table is the dearest part of a keystroke.
export function fillTable(table, { rows, columns }) {
  function set(button, className, text, label) {
    if (button.ariaLabel !== label) Object.assign(button, { className, textContent: text, ariaLabel: label });
  }

  table.querySelectorAll("tr.crawlers").forEach((element, r) => {
    const { blocked, cells } = rows[r];
    const count = element.querySelector(".count button");
    if (count) set(count, "link", number(blocked), `${blocked} blocked for ${rowName(rows[r])}; list them`);
    element.querySelectorAll(".cell").forEach((button, c) => {
      const { verdict } = cells[c];
      const text = columns[c] === wholeSite ? signed(verdict) : signs[verdict];
      set(button, `cell ${verdictClass(verdict)}`, text, `${verdict}: ${columns[c].label} for ${rowName(rows[r])}`);
    });
  });
}

// drawTable leaves its cells to fillTable. Its buttons call actions.choose(row, column), listBlocked(row),
// remove(row) and editPurpose(purpose, allow).
export function drawTable({ rows, columns, total }, actions) {
  const hasCounts = total > 1;
  const width = 1 + hasCounts + columns.length;

  function drawRow(row) {
    const cells = columns.map((column) => el("td", null, el("button.cell", { ariaPressed: false, onclick: () => actions.choose(row, column) })));
    const count = hasCounts && el("td.count", null, el("button", { title: "List these URLs", onclick: () => actions.listBlocked(row) }));
    const names = row.name ? [row.name] : row.agents;
    // The second click of a double one would meet the next row.
    const remove = (click) => click.detail > 1 || actions.remove(row);
    const heading = el("th", { scope: "row", title: row.name ? row.agents[0] : "" },
      names.flatMap((name, i) => [el("bdi", null, agentName(name).slice(0, 80) + (i + 1 < names.length ? "," : "")), " "]),
      row.name && row.name !== row.agents[0] && el("small", null, "from your header;\u00a0"),
      el("small", null, row.group + (row.mayIgnoreFile ? "; may ignore the file" : "")),
      row.purpose === "yours" && el("button.link", { ariaLabel: `Remove ${row.name}`, onclick: remove }, "Remove"));
    return el("tr.crawlers", null, heading, count, cells);
  }

  function drawPurpose(purpose, rows) {
    const button = (verb, allow) => el("button", { id: `${verb}-${purpose}`.toLowerCase(), ariaLabel: `${verb}: ${purposes[purpose]}`, onclick: () => actions.editPurpose(purpose, allow) }, verb);
    const isPurpose = purpose !== "yours" && purpose !== "unknown";
    return el("tr.purpose", { id: `purpose-${purpose}` }, el("th", { scope: "rowgroup", colSpan: width }, el("span", null,
      purposes[purpose],
      isPurpose && rows.some((row) => row.canBlock) && button("Block", false),
      isPurpose && rows.some((row) => row.canAllow) && button("Allow", true))));
  }

  const table = el("table", { ariaLabel: "Crawlers against URLs. The arrow keys move between cells." },
    el("thead", null, el("tr", null,
      el("th", { scope: "col" }, "Crawlers"),
      hasCounts && el("th.count", { scope: "col" }, `Blocked of ${number(total)}`),
      columns.map(({ url, label }) => el("th.url", { scope: "col", title: url }, el("bdi", null, breakable(label)))))),
    [...Map.groupBy(rows, (row) => row.purpose)].map(([purpose, rows]) => el("tbody", null, drawPurpose(purpose, rows), rows.map(drawRow))));
  table.style.setProperty("--columns", width - 1);
  table.classList.toggle("long-labels", columns.some(({ label }) => label.length > longLabel));
  for (const button of table.querySelectorAll("td button")) button.tabIndex = -1;
  return table;
}

// reveal scrolls a cell out from under the headings and the explanation, which stay in view.
export function reveal(button) {
  const names = button.closest("tr").cells[0];
  const isBeside = names.getBoundingClientRect().bottom > button.getBoundingClientRect().top; // In a narrow grid they are above.
  byId("grid").style.scrollPadding = `${button.closest("table").tHead.offsetHeight + 4}px 4px 4px ${isBeside ? names.offsetWidth + 4 : 4}px`;
  document.documentElement.style.setProperty("--choice", `${byId("choice").offsetHeight}px`);
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// keepFocus gives the tables in a box their arrow keys. It returns a function that
// puts a new table there, with the focus where it was in the old one.
export function keepFocus(box) {
  let at = { row: 0, column: 0 };
  let isRedrawing = false;
  const rows = () => [...box.querySelectorAll("tr.crawlers")];
  const clamp = (list, i) => list[Math.max(Math.min(i, list.length - 1), 0)];

  function moveStop(row, column) {
    const button = clamp(clamp(rows(), row).querySelectorAll("td button"), column);
    for (const old of box.querySelectorAll("td button[tabindex='0']")) old.tabIndex = -1;
    if (button) button.tabIndex = 0;
    return button;
  }

  box.addEventListener("focusin", ({ target }) => {
    const cell = target.closest("td");
    if (!cell) return;
    at = { row: rows().indexOf(cell.parentElement), column: cell.cellIndex - 1 };
    moveStop(at.row, at.column);
    if (!isRedrawing && target.matches(":focus-visible")) reveal(target); // Under a mouse, that would move it away from the click.
  });
  box.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] }[event.key];
    if (!step || event.altKey || !event.target.closest("td")) return;
    event.preventDefault();
    moveStop(at.row + step[0], at.column + step[1]).focus();
  });
  return (table) => {
    const hadFocus = box.contains(document.activeElement);
    const heading = document.activeElement.closest("tr.purpose");
    box.replaceChildren(table);
    const stop = moveStop(at.row, at.column);
    isRedrawing = true;
    if (hadFocus) ((heading && byId(heading.id)?.querySelector("button")) ?? stop)?.focus({ preventScroll: true });
    isRedrawing = false;
  };
}
