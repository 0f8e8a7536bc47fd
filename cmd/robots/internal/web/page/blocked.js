// The URLs that one crawler may not fetch, listed down the page.

import { byId, copy, counted, el, fill, number } from "./dom.js";

// The list is drawn again at each keystroke. Copy takes all of it.
const mostShown = 500;

export function showBlocked(who, list, isFiltered) {
  byId("blocked-title").textContent = `${counted(list.length, "URL")} blocked for ${who}${isFiltered ? ", of those found" : ""}`;
  byId("copy-blocked").onclick = () => copy(list.map(({ url, grounds }) => `${url}\t${grounds}\n`).join(""), "Copied, with a tab before each rule.");
  fill(byId("blocked-list"),
    list.slice(0, mostShown).map(({ url, grounds }) => el("li", null, el("code", null, url), " ", el("bdi.quiet", null, grounds))),
    list.length > mostShown && el("li.quiet", null, `and ${number(list.length - mostShown)} more, which Copy includes`));
}
