// Which terms the list shows, in which order, and the charts that double as filters.

const BINS = 10;
const STATUSES = {
  All: () => true,
  Undecided: (term) => statusOf(term) === "undecided",
  Accepted: (term) => statusOf(term) === "accepted",
  Rejected: (term) => statusOf(term) === "rejected",
  "Narrowly dropped": (term) => !term.kept && term.dropped > 0 && statusOf(term) === "undecided",
};
const filters = { status: "All", types: new Set(), sort: "rank", order: 1 };
const collator = new Intl.Collator("en", { numeric: true });
let matching = []; // the terms that the search finds

const binOf = (score) => Math.min(Math.floor(score * BINS), BINS - 1);
const scoreRange = () => [Number($("lowest").value || 0), Number($("highest").value || 1)];
const hasType = (term) => !filters.types.size || filters.types.has(term.type);

function scoreTest() {
  const [lowest, highest] = scoreRange();
  if (lowest <= 0 && highest >= 1) return () => true;
  return ({ score }) => score !== "" && score >= lowest && score <= highest;
}

function searchTest() {
  const words = fold($("search").value).split(/\s+/).filter(Boolean);
  if (!words.length) return () => true;
  return (term) => {
    term.words ??= fold([term.term, term.variants, term.long_form, term.name, term.id, term.document].join("\n"));
    const state = stateOf(term);
    const text = state.note || state.corrected ? term.words + fold(`\n${state.note}\n${state.corrected}`) : term.words;
    return words.every((word) => text.includes(word));
  };
}

function filteredTerms() {
  matching = terms.filter(exists).filter(searchTest());
  const shown = matching.filter(STATUSES[filters.status]).filter(hasType).filter(scoreTest());
  const { sort, order } = filters;
  const value = sort === "status" ? statusOf : (term) => term[sort];
  const compare = ["term", "name", "type", "status"].includes(sort) ? collator.compare : (a, b) => a - b;
  return shown.sort((a, b) => order * compare(value(a), value(b)));
}

// Buttons are kept from one drawing to the next, so that the keyboard's focus stays on them.
function facet(parent, name, label, choose) {
  parent.buttons ??= new Map();
  if (!parent.buttons.has(name)) {
    const onclick = (event) => (choose(event), refilter(), event.detail && $("list").focus());
    const content = label ? [element("span", {}, label), element("small", {})] : [];
    parent.buttons.set(name, parent.appendChild(element("button", { class: label && "facet", onclick }, ...content)));
  }
  return parent.buttons.get(name);
}

function chooseType(type) {
  if (!filters.types.delete(type)) filters.types.add(type);
}

function chooseBin(bin, widen) {
  let [lowest, highest] = [bin / BINS, bin === BINS - 1 ? 1 : (((bin + 1) * 1000) / BINS - 1) / 1000];
  const [low, high] = scoreRange();
  if (widen) [lowest, highest] = [Math.min(low, lowest), Math.max(high, highest)];
  else if (low === lowest && high === highest) [lowest, highest] = [0, 1];
  [$("lowest").value, $("highest").value] = [lowest, highest];
}

// Each chart counts the terms that pass all the other filters.
function showFilters() {
  const [hasStatus, hasScore] = [STATUSES[filters.status], scoreTest()];
  const byType = new Map();
  const byScore = Array(BINS).fill(0);
  const others = matching.filter((term) => hasType(term) && hasScore(term));
  for (const term of matching.filter(hasStatus)) {
    if (hasScore(term)) byType.set(term.type, (byType.get(term.type) ?? 0) + 1);
    if (hasType(term) && term.score !== "") byScore[binOf(term.score)]++;
  }
  for (const [name, test] of Object.entries(STATUSES)) {
    const button = facet($("statuses"), name, name, () => (filters.status = name));
    button.lastChild.textContent = number(others.filter(test).length);
    button.ariaPressed = name === filters.status;
  }
  for (const [type] of [...byType].sort((a, b) => b[1] - a[1])) facet($("types"), type, typeName(type), () => chooseType(type));
  for (const [type, button] of $("types").buttons ?? []) {
    button.lastChild.textContent = number(byType.get(type) ?? 0);
    button.ariaPressed = filters.types.has(type);
    button.style.cssText = `--hue:${hueOf(type)};--share:${(100 * (byType.get(type) ?? 0)) / Math.max(1, ...byType.values())}%`;
  }
  const [lowest, highest] = scoreRange();
  byScore.forEach((count, bin) => {
    const button = facet($("scores"), bin, "", (event) => chooseBin(bin, event.shiftKey));
    button.title = `${bin / BINS} to ${(bin + 1) / BINS}: ${counted(count, "term")}`;
    button.style.cssText = `--share:${count && Math.max(3, (100 * count) / Math.max(...byScore))}%`;
    button.classList.toggle("within", (bin + 1) / BINS > lowest && bin / BINS <= highest);
  });
  $("reset").disabled = filters.status === "All" && !filters.types.size && !$("search").value && lowest <= 0 && highest >= 1;
  for (const button of $("columns").children) {
    if (button.dataset.sort === filters.sort) button.dataset.order = filters.order;
    else delete button.dataset.order;
  }
}

function clearFilters() {
  filters.status = "All";
  filters.types.clear();
  [$("search").value, $("lowest").value, $("highest").value] = ["", 0, 1];
}

function sortBy(field) {
  const usual = ["score", "documents", "mentions"].includes(field) ? -1 : 1;
  Object.assign(filters, { sort: field, order: filters.sort === field ? -filters.order : usual });
}

function showProgress() {
  const mentions = { accepted: 0, rejected: 0, undecided: 0 };
  const present = terms.filter(exists);
  for (const term of present) mentions[statusOf(term)] += term.mentions;
  const total = mentions.accepted + mentions.rejected + mentions.undecided || 1;
  for (const status of ["accepted", "rejected"]) $(`share-${status}`).style.width = `${(100 * mentions[status]) / total}%`;
  const share = Math.floor((1000 * (mentions.accepted + mentions.rejected)) / total) / 10;
  $("reviewed").textContent = `${share}% of mentions reviewed`;
  $("decided").textContent = `${number(present.length - present.filter(STATUSES.Undecided).length)} of ${counted(present.length, "term")}`;
}
