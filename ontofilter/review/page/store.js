// The decisions, with undo and autosave. A state is never changed, only replaced.

const BLANK = { decision: "", corrected: "", note: "", extra: {} };
const written = new Map(); // by handle: the states that the page came with
const edits = new Map(); // by handle: those that have replaced them
const past = [];
const future = [];
const SLOT_PREFIX = "ontofilter-review:";
const SLOT = SLOT_PREFIX + location.pathname;
const autosave = { timer: null, works: true, isInFile: true };

const stateAt = (handle) => edits.get(handle) ?? written.get(handle) ?? BLANK;
const stateOf = (term) => stateAt(term.handle);
const isWorked = (state) => Boolean(state.decision || state.corrected || state.note || Object.keys(state.extra).length);

function statusOf(term) {
  const { decision, corrected } = stateOf(term);
  if (decision === "reject") return corrected ? "undecided" : "rejected";
  return decision === "accept" || (corrected && !decision) ? "accepted" : "undecided";
}

for (const row of data.rows) {
  const term = enterTerm(Object.fromEntries(data.fields.map((field, at) => [field, row[at]])), true);
  const extra = [...extraHeadings].map((heading, at) => [heading, row[data.fields.length + at]]);
  const { decision, corrected, note } = term;
  const state = { decision, corrected, note, extra: Object.fromEntries(extra.filter(([, cell]) => cell)) };
  if (isWorked(state)) written.set(term.handle, state);
}

// An added row exists only as long as it says something, so that undo takes it away.
const exists = (term) => term.isOwn || isWorked(stateOf(term));

// Takes pairs of a handle and the fields to change, and makes one step of them.
function change(changes, label) {
  const states = [...new Map(changes)].map(([handle, fields]) => [handle, stateAt(handle), { ...stateAt(handle), ...fields }]);
  if (!states.length) return;
  past.push({ states, label });
  future.length = 0;
  for (const [handle, , after] of states) edits.set(handle, after);
  edited();
}

function travel(isBack) {
  const step = (isBack ? past : future).pop();
  if (!step) return null;
  (isBack ? future : past).push(step);
  for (const [handle, before, after] of step.states) edits.set(handle, isBack ? before : after);
  edited();
  return step;
}

function edited() {
  autosave.isInFile = false;
  autosave.timer ??= setTimeout(remember, 400);
}

const packed = ({ decision, corrected, note, extra }) =>
  corrected || note || Object.keys(extra).length ? [decision, corrected, note, extra] : decision;

function unpacked(state) {
  const [decision, corrected = "", note = "", extra = {}] = [state].flat();
  return { decision, corrected, note, extra };
}

const writtenAt = (handle) => JSON.stringify(packed(written.get(handle) ?? BLANK));

function remember() {
  clearTimeout(autosave.timer);
  autosave.timer = null;
  const changed = [...edits].filter(([handle, state]) => JSON.stringify(packed(state)) !== writtenAt(handle));
  const rows = changed.map(([handle, state]) => {
    const [term] = termsByHandle.get(handle);
    const cells = term.isOwn ? term.term : Object.fromEntries(data.fields.filter((f) => term[f]).map((f) => [f, term[f]]));
    return [handle, packed(state), packed(written.get(handle) ?? BLANK), cells];
  });
  try {
    localStorage.setItem(SLOT, JSON.stringify({ id: data.id, isInFile: autosave.isInFile, rows }));
    autosave.works = true;
  } catch {
    autosave.works = false; // storage is full or turned off
  }
  showSaved();
}

// What was stored for this path or, if the page has been moved, for a page with the same terms.
function recalled() {
  try {
    const slots = Object.keys(localStorage).filter((slot) => slot.startsWith(SLOT_PREFIX)).map((slot) => localStorage[slot]);
    return JSON.parse(localStorage.getItem(SLOT) ?? slots.find((slot) => slot.startsWith(`{"id":"${data.id}"`)) ?? "null");
  } catch {
    autosave.works = false;
    return null;
  }
}

function restore() {
  const stored = recalled();
  edits.clear();
  for (const [handle, state, basis, cells] of stored?.rows ?? []) {
    // The page may have been written anew. What no file has yet is never given up.
    const isKnown = termsByHandle.has(handle);
    const isOutdated = isKnown ? JSON.stringify(basis) !== writtenAt(handle) : stored.id !== data.id;
    if ((isOutdated && stored.isInFile) || JSON.stringify(state) === writtenAt(handle)) continue;
    if (!isKnown) enterTerm(typeof cells === "string" ? { key: handle, term: cells } : cells);
    edits.set(handle, unpacked(state));
    for (const heading of Object.keys(stateAt(handle).extra)) extraHeadings.add(heading);
  }
  autosave.isInFile = !edits.size || stored.isInFile;
  return edits.size;
}

function showSaved() {
  const [note, title] = autosave.isInFile
    ? [edits.size ? "Saved to a file" : "", ""]
    : autosave.works
      ? ["Kept in this browser", "Press Save for a file that ontofilter can use"]
      : ["No autosave here: press Save", "This browser's storage is full or turned off"];
  Object.assign($("saved"), { textContent: note, title });
  $("saved").classList.toggle("warn", !autosave.works);
}
