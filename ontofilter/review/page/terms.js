// The review's rows, and the small helpers that the other scripts share.

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("review-data").textContent);
const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// Strings become text nodes, so nothing from a document is ever read as markup.
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

const GREEK = Object.fromEntries(
  "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta κkappa λlambda μmu σsigma τtau ωomega"
    .split(" ").map((pair) => [pair[0], pair.slice(1)]),
);
const fold = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/[α-ω]/g, (c) => GREEK[c] ?? c).replace(/[\p{M}\p{Pd}_]/gu, "");

const terms = [];
const termsByHandle = new Map(); // within each document, one sense has several rows
const extraHeadings = new Set(data.headings.slice(data.fields.length)); // columns that the curator added

// A row that the curator typed has no key yet.
const handleOf = (cells) => cells.key || JSON.stringify([cells.term, cells.type, cells.id, cells.long_form]);

function enterTerm(cells, isOwn = false) {
  const term = { ...Object.fromEntries(data.fields.map((field) => [field, cells[field] ?? ""])), rank: terms.length };
  Object.assign(term, { handle: handleOf(term), mentions: Number(term.kept) + Number(term.dropped) || 0, isOwn });
  terms.push(term);
  if (!termsByHandle.has(term.handle)) termsByHandle.set(term.handle, []);
  termsByHandle.get(term.handle).push(term);
  return term;
}

function hueOf(type) {
  return Object.hasOwn(data.hues, type) ? data.hues[type] : [...type].reduce((sum, c) => sum * 31 % 359 + c.codePointAt(0), 0);
}

const typeName = (type) => type.replaceAll("_", " ") || "any type";
const typeChip = (type) => element("span", { class: "chip", style: `--hue:${hueOf(type)}` }, typeName(type));

function addressOf(id) {
  const [, prefix, local] = /^([^:]+):(.+)$/s.exec(id) ?? [];
  return Object.hasOwn(data.pages, prefix) ? data.pages[prefix] + encodeURIComponent(local) : null;
}

let messageTimer;
function say(text) {
  $("message").textContent = text;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => ($("message").textContent = ""), 2500 + 40 * text.length);
}
