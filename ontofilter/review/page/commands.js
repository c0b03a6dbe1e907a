// What keys and buttons do, and the start.

const VERBS = { accept: "accepting", reject: "rejecting", "": "undeciding" };

function decide(chosen, decision) {
  if (!chosen.length) return;
  const what = chosen.length === 1 ? chosen[0].term : counted(chosen.length, "term");
  const fields = decision === "accept" ? { decision } : { decision, corrected: "" };
  change(chosen.map((term) => [term.handle, fields]), `${VERBS[decision]} ${what}`);
  if (chosen.length > 1) say(`${{ accept: "Accepted", reject: "Rejected" }[decision] ?? "Undecided"} ${what}. Z undoes that.`);
  selection.clear();
}

function decideHere(decision) {
  const step = decision && !selection.size ? 1 : 0;
  decide(selection.size ? [...selection] : shown.slice(cursor, cursor + 1), decision);
  showAll(cursor + step);
}

function decideAll(decision) {
  decide(bulkTerms(), decision);
  showAll();
}

function choose(at) {
  const [id] = data.alternatives[current()?.rank]?.[at] ?? [];
  if (!id) return;
  change([[current().handle, { decision: "accept", corrected: id }]], `correcting ${current().term}`);
  $("list").focus();
  showAll(cursor + 1);
}

function undo(isBack) {
  const step = travel(isBack);
  if (!step) return;
  say(`${isBack ? "Undid" : "Redid"} ${step.label}.`);
  const [[handle]] = step.states;
  if (step.states.some(([handle]) => !termsByHandle.get(handle)[0].isOwn)) return refilter(termsByHandle.get(handle)[0]);
  const position = shown.findIndex((term) => term.handle === handle);
  showAll(position >= 0 && current().handle !== handle ? position : cursor);
}

function nextUndecided() {
  const after = shown.findIndex((term, position) => position > cursor && STATUSES.Undecided(term));
  const position = after >= 0 ? after : shown.findIndex(STATUSES.Undecided);
  if (position >= 0) moveTo(position);
  else say("Every term in this list is decided.");
}

function addTerm(event) {
  if (event.submitter?.value !== "add") return;
  const { term, identifier: id, type } = Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()]));
  const field = event.target.elements.identifier;
  field.setCustomValidity(id || type ? "" : "Give an identifier, a type or both.");
  if (!field.reportValidity()) return event.preventDefault();
  const cells = { term, id, type: type.toLowerCase().replaceAll(" ", "_"), long_form: "" };
  const added = termsByHandle.get(handleOf(cells))?.[0] ?? enterTerm(cells);
  change([[added.handle, { decision: "accept" }]], `adding ${term}`);
  clearFilters();
  refilter(added);
}

async function load(file) {
  if (!file) return;
  try {
    const [taken, unclear] = await loadFile(file);
    say(`Loaded ${counted(taken, "row")} from ${file.name}${unclear ? `; ${number(unclear)} with an unclear decision` : ""}.`);
  } catch (error) {
    say(`${file.name} was not loaded: ${error.message}.`);
  }
  $("file").value = "";
  refilter(current());
}

function openConcept() {
  const address = current() && addressOf(stateOf(current()).corrected || current().id);
  if (address) open(address, "_blank", "noopener,noreferrer");
}

function openAdding() {
  const form = $("adding").firstElementChild;
  form.reset();
  form.elements.term.value = shown.length ? String(getSelection()).trim() : $("search").value;
  $("adding").showModal();
}

function step(by, event) {
  if (event.shiftKey) selectRange(cursor, cursor + by);
  moveTo(cursor + by);
}

const BUTTONS = {
  accept: () => decideHere("accept"),
  reject: () => decideHere("reject"),
  undecide: () => decideHere(""),
  "accept-all": () => decideAll("accept"),
  "reject-all": () => decideAll("reject"),
  undo: () => undo(true),
  redo: () => undo(false),
  add: openAdding,
  load: () => $("file").click(),
  save: () => (commitFields(), say(`Saved ${saveFile()}. Give it to ontofilter with --decisions.`)),
  help: () => $("keys").showModal(),
  reset: () => (clearFilters(), refilter(current()), $("list").focus()),
  passages: () => (($("passages").ariaPressed = $("passages").ariaPressed !== "true"), showDetail()),
};
const MOVES = {
  arrowdown: (event) => step(1, event),
  arrowup: (event) => step(-1, event),
  j: (event) => step(1, event),
  k: (event) => step(-1, event),
  pagedown: (event) => step(rowsInView(), event),
  pageup: (event) => step(-rowsInView(), event),
  home: (event) => step(-shown.length, event),
  end: (event) => step(shown.length, event),
};
const KEYS = {
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => choose(digit - 1)])),
  a: (event) => BUTTONS[event.shiftKey ? "accept-all" : "accept"](),
  r: (event) => BUTTONS[event.shiftKey ? "reject-all" : "reject"](),
  u: BUTTONS.undecide,
  z: BUTTONS.undo,
  y: BUTTONS.redo,
  s: BUTTONS.save,
  l: BUTTONS.load,
  p: BUTTONS.passages,
  o: openConcept,
  c: () => $("corrected").select(),
  n: () => $("note").focus(),
  f: () => $("statuses").querySelector('[aria-pressed="true"]').focus(),
  ".": nextUndecided,
  "+": BUTTONS.add,
  "?": BUTTONS.help,
  "/": () => $("search").select(),
  " ": () => (toggle(current()), moveTo(cursor)),
  escape: () => (selection.clear(), $("list").focus(), moveTo(cursor)),
};
const CONTROL_KEYS = {
  a: () => (selectRange(0, shown.length), moveTo(cursor)),
  z: (event) => undo(!event.shiftKey),
  y: BUTTONS.redo,
  s: BUTTONS.save,
};

function commandFor(event) {
  const key = event.key?.toLowerCase();
  const isControl = event.ctrlKey || event.metaKey;
  if (event.altKey || event.isComposing || document.querySelector("dialog[open]")) return null;
  if (event.target.matches("input")) {
    const leaves = key === "enter" || key === "escape" || (key === "arrowdown" && event.target === $("search"));
    return leaves ? () => $("list").focus() : isControl && key === "s" && BUTTONS.save;
  }
  if (isControl) return own(CONTROL_KEYS, key);
  if (own(MOVES, key)) return () => ($("list").focus(), MOVES[key](event));
  return !(key === " " && event.target.matches("button")) && own(KEYS, key);
}

addEventListener("keydown", (event) => {
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  command(event);
});

// After a click the keys go on working in the list; after a key press the focus stays where it is.
const clicked = (command) => (event) => (event.detail && $("list").focus(), command());
for (const [id, command] of Object.entries(BUTTONS)) $(id).onclick = clicked(command);
for (const button of $("columns").children) button.onclick = clicked(() => (sortBy(button.dataset.sort), refilter()));
for (const id of ["search", "lowest", "highest"]) $(id).oninput = () => refilter();
for (const id of ["corrected", "note"]) {
  $(id).oninput = () => ($(id).isTyped = true);
  $(id).onblur = () => commitFields() && showAll();
}
$("adding").onsubmit = addTerm;
$("adding").oninput = ({ target }) => target.form.elements.identifier.setCustomValidity("");
$("file").onchange = () => load($("file").files[0]);
$("list").onscroll = showList;
addEventListener("resize", showList);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => (event.preventDefault(), load(event.dataTransfer.files[0])));
addEventListener("storage", (event) => event.key === SLOT && !autosave.timer && (restore(), refilter(current()))); // another tab

function flush() {
  commitFields();
  if (autosave.timer) remember();
}
addEventListener("pagehide", flush);
addEventListener("blur", flush);
addEventListener("beforeunload", (event) => (flush(), !autosave.works && !autosave.isInFile && event.preventDefault()));

const restored = restore();
$("corpus").textContent = counted(data.settings.documents, "document");
$("type-names").append(...Object.keys(data.hues).map((type) => element("option", { value: type })));
$("settings").append(...Object.entries(data.settings).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]));
refilter(terms.find(STATUSES.Undecided));
$("list").focus();
if (restored) say(`Restored ${counted(restored, "change")} from this browser.`);
