// The list, of which only the rows in view exist.

const ROW_HEIGHT = 34; // as in the style sheet
const SPARE_ROWS = 8;
const SIGNS = { accepted: "✓", rejected: "✗", undecided: "" };
const selection = new Set();
let shown = []; // stays as it is while terms are decided, so that nothing moves under the eye
let cursor = 0;

const current = () => shown[cursor];
const rowsInView = () => Math.max(1, Math.floor($("list").clientHeight / ROW_HEIGHT));

function correctedName(term) {
  const { corrected } = stateOf(term);
  return data.alternatives[term.rank]?.find(([id]) => id === corrected)?.[1];
}

function listRow(term, position) {
  const [status, { corrected, note }] = [statusOf(term), stateOf(term)];
  const small = (text) => text && element("small", {}, ` ${text}`);
  const attributes = {
    id: `row-${position}`,
    class: `row ${status}${position === cursor ? " current" : ""}`,
    role: "option",
    "aria-selected": selection.has(term),
    "aria-posinset": position + 1,
    "aria-setsize": shown.length,
    onmousedown: (event) => pick(position, event),
  };
  const concept = corrected ? `→ ${correctedName(term) ?? corrected}` : term.name || term.id || small("not linked");
  return element(
    "div",
    attributes,
    element("small", {}, String(term.rank + 1)),
    element("span", { class: "sign", role: "img", "aria-label": status }, SIGNS[status]),
    element("span", {}, term.document && small(`${term.document} · `), element("b", {}, term.term), small(note && "✎"), small(term.long_form)),
    element("span", { class: term.name && "named" }, concept, !corrected && term.name && small(term.id)),
    element("span", {}, typeChip(term.type)),
    element("span", { class: !term.kept && term.dropped ? "warn" : "" }, term.score !== "" && Number(term.score).toFixed(2)),
    element("span", {}, number(term.documents)),
    element("span", {}, number(term.kept), small(term.dropped && `+${number(term.dropped)}`)),
  );
}

function showList() {
  const top = Math.min(Math.floor($("list").scrollTop / ROW_HEIGHT), shown.length);
  const first = Math.max(0, top - SPARE_ROWS);
  const rows = shown.slice(first, top + rowsInView() + SPARE_ROWS).map((term, at) => listRow(term, first + at));
  $("rows").style.cssText = `height:${shown.length * ROW_HEIGHT}px;padding-top:${first * ROW_HEIGHT}px`;
  $("rows").replaceChildren(...rows);
  $("list").setAttribute("aria-activedescendant", `row-${cursor}`);
  $("nothing").hidden = shown.length > 0;
}

const bulkTerms = () => (selection.size ? [...selection] : shown.filter(STATUSES.Undecided));

function showTools() {
  const count = bulkTerms().length;
  $("count").textContent = selection.size ? `${number(selection.size)} selected` : counted(shown.length, "term");
  for (const [id, verb] of [["accept-all", "Accept"], ["reject-all", "Reject"]]) {
    Object.assign($(id), { textContent: `${verb} ${selection.size ? "these" : "all"} ${number(count)}`, disabled: !count });
  }
  $("undo").disabled = !past.length;
  $("redo").disabled = !future.length;
}

function moveTo(position) {
  commitFields();
  cursor = Math.max(0, Math.min(position, shown.length - 1));
  const margin = Math.min(3, Math.floor(rowsInView() / 3)) * ROW_HEIGHT;
  const [list, top] = [$("list"), cursor * ROW_HEIGHT];
  $("rows").style.height = `${shown.length * ROW_HEIGHT}px`;
  list.scrollTop = Math.min(top - margin, Math.max(list.scrollTop, top + ROW_HEIGHT + margin - list.clientHeight));
  showList();
  showTools();
  showDetail();
}

function selectRange(from, to) {
  for (const term of shown.slice(Math.max(0, Math.min(from, to)), Math.max(from, to) + 1)) selection.add(term);
}

function toggle(term) {
  if (term && !selection.delete(term)) selection.add(term);
}

// The row is not scrolled to, since that would move it from under the pointer.
function pick(position, event) {
  event.preventDefault();
  $("list").focus();
  if (event.shiftKey) selectRange(cursor, position);
  else if (event.ctrlKey || event.metaKey) toggle(shown[position]);
  else selection.clear();
  cursor = position;
  showList();
  showTools();
  showDetail();
}

function showAll(position = cursor) {
  showFilters();
  showProgress();
  showSaved();
  moveTo(position);
}

function refilter(wanted) {
  commitFields();
  shown = filteredTerms();
  selection.clear();
  showAll(shown.indexOf(wanted));
}
