// Every element is made here, and a string always becomes a text node. So nothing
// in a file can turn into markup.

export const byId = (id) => document.getElementById(id);

// el("p.quiet", {title: "Why"}, "text", child) skips children that are false, null or "".
export function el(tagAndClasses, properties, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length > 0) element.className = classes.join(" ");
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

export const notice = (text) => el("p.notice", null, sentence(text));

let hush;

// say shows a short message for a while.
export function say(text) {
  byId("said").textContent = text;
  clearTimeout(hush);
  hush = setTimeout(() => (byId("said").textContent = ""), 5000);
}

// The server's messages are Go's, with no full stop, and some start with a URL.
export function sentence(text) {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/(?<![.?])$/, ".");
}

export const number = (n) => n.toLocaleString("en");

export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const agentName = (agent) => (agent === "*" ? "any other crawler" : agent);

// rowName names the crawlers of a row of the grid.
export const rowName = ({ name, agents }) => agentName(name ?? agents[0]) + (agents.length > 1 ? ` and ${number(agents.length - 1)} more` : "");

export function copy(text, message) {
  navigator.clipboard.writeText(text).then(() => say(message), () => say("The browser would not copy. Select the text, and copy it yourself."));
}

export function showDialog(title, ...content) {
  byId("dialog-title").textContent = title;
  fill(byId("dialog-content"), ...content);
  if (!byId("dialog").open) byId("dialog").showModal();
  (byId("apply") ?? byId("close-dialog")).focus();
}

export function closeDialog() {
  byId("dialog").close();
  fill(byId("dialog-content"));
}
