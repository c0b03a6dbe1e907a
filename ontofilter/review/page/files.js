// The decision file: saved as the CSV that the command writes, and loaded from CSV, TSV or XLSX.

const GUARDED = new RegExp(`^(?:${data.guarded})`, "i");
const guard = (cell) => (typeof cell === "string" && GUARDED.test(cell) ? `'${cell}` : String(cell));
const unguard = (cell) => (cell[0] === "'" && GUARDED.test(cell.slice(1)) ? cell.slice(1) : cell);
const quoted = (cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
const columnKey = (heading) => heading.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : "");

function saveFile() {
  const rows = terms.filter(exists).map((term) => {
    const state = stateOf(term);
    const extra = [...extraHeadings].map((heading) => own(state.extra, heading));
    return [...data.fields.map((field) => state[field] ?? term[field]), ...extra];
  });
  const headings = [...data.headings.slice(0, data.fields.length), ...extraHeadings];
  const lines = [headings, ...rows].map((row) => `${row.map((cell) => quoted(guard(cell))).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  const name = `${decodeURIComponent(location.pathname.split("/").pop()).replace(/\.html?$/i, "") || "terms"}-decisions.csv`;
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  autosave.isInFile = true;
  remember();
  return name;
}

// Returns how many rows it took, and how many of them say something that is no decision.
async function loadFile(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const sheets = bytes[0] === 0x50 && bytes[1] === 0x4b ? workbookSheets(bytes) : delimitedReadings(bytes);
  for await (const rows of sheets) {
    const top = rows.slice(0, 50).map(columnsOf);
    const at = top.findIndex((columns) => columns.has("decision") && (columns.has("key") || columns.has("term")));
    if (at >= 0) return take(rows[at], top[at], rows.slice(at + 1), file.name);
  }
  throw new Error('no row names the columns "decision" and "term"');
}

function columnsOf(header) {
  const keys = header.map(columnKey);
  const positions = Object.entries(data.names).map(([field, names]) => [
    field,
    names.map((name) => keys.indexOf(columnKey(name))).find((position) => position >= 0),
  ]);
  return new Map(positions.filter(([, position]) => position !== undefined));
}

function take(header, columns, rows, fileName) {
  const known = new Set(columns.values());
  const read = (row, field) => unguard((row[columns.get(field)] ?? "").trim());
  const uses = new Map();
  for (const row of rows) uses.set(read(row, "key"), (uses.get(read(row, "key")) ?? 0) + 1);
  const states = new Map();
  for (const row of rows.filter((row) => read(row, "decision") !== header[columns.get("decision")].trim())) {
    const cells = Object.fromEntries(Object.keys(data.names).map((field) => [field, read(row, field)]));
    const extra = row.map((cell, at) => [unguard(header[at]?.trim() || `column ${at + 1}`), known.has(at) ? "" : unguard(cell.trim())]);
    const state = stateFrom(cells, columns.has("key"), uses.get(cells.key) > 1);
    state.extra = Object.fromEntries(extra.filter(([, cell]) => cell));
    if (!isWorked(state) || !(cells.key || cells.term)) continue;
    const handle = handleOf(cells);
    if (!termsByHandle.has(handle)) enterTerm({ ...cells, ...(cells.score && { score: "", documents: 0, kept: 0, dropped: 0 }) });
    for (const heading of Object.keys(state.extra)) extraHeadings.add(heading);
    states.set(handle, states.has(handle) ? merged(states.get(handle), state) : state);
  }
  // A row of the file overrides the page, but its empty cells take nothing away that does not contradict it.
  const changes = [...states].map(([handle, { decision, corrected, note, extra }]) => [
    handle,
    { ...((decision || corrected) && { decision, corrected }), ...(note && { note }), extra: { ...stateAt(handle).extra, ...extra } },
  ]);
  change(changes, `loading ${fileName}`);
  const unclear = [...states].filter(([handle, state]) => state.decision && statusOf({ handle }) === "undecided");
  return [states.size, unclear.length];
}

// Reads a row as the command does. Where the row is not the one that its key names, `cells` gets the right key or none.
function stateFrom(cells, hasKeys, keyRecurs) {
  const isNew = hasKeys && !cells.key && !cells.score && cells.term && (cells.id || cells.type);
  const decision = own(data.verdicts, cells.decision.normalize("NFKC").toLowerCase().replace(/\.+$/, "")) || cells.decision || (isNew ? "accept" : "");
  const state = { decision, corrected: cells.corrected, note: cells.note };
  const rows = termsByHandle.get(cells.key);
  if (rows) {
    const isSame = rows.some((term) => [term.term, ...term.variants.split("; ")].some((text) => fold(text) === fold(cells.term)));
    const typedOver = cells.id !== rows[0].id && /^[A-Za-z][\w.]*:[^?]+$/.test(cells.id);
    const isSpoilt = !cells.term || GUARDED.test(cells.term) || /[?\ufffd]|^#/.test(cells.term);
    if (isSame && typedOver) state.corrected ||= cells.id;
    else if (!isSame && (typedOver || (keyRecurs && !isSpoilt))) Object.assign(cells, { key: "", score: "" });
  } else if (!cells.key && cells.score && (decision || state.corrected || state.note)) {
    const isIt = (term) => ["term", "type", "id", "long_form"].every((field) => term[field] === cells[field]);
    cells.key = terms.find(isIt)?.key ?? "";
  }
  return state;
}

function merged(first, second) {
  const both = (field) => [...new Set([...first[field].split(" / "), second[field]])].filter(Boolean).join(" / ");
  return { decision: both("decision"), corrected: both("corrected"), note: both("note"), extra: { ...first.extra, ...second.extra } };
}

// The file's rows under each separator in turn.
function* delimitedReadings(bytes) {
  let text;
  try {
    text = new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  for (const separator of ",;\t") {
    const cells = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "gy");
    const rows = [[]];
    for (const [, inQuotes, plain, end] of text.matchAll(cells)) {
      rows.at(-1).push(inQuotes?.replaceAll('""', '"') ?? plain);
      if (end !== separator) rows.push([]);
    }
    yield rows;
  }
}

async function* workbookSheets(bytes) {
  const members = zipMembers(bytes);
  const xml = async (name) => new DOMParser().parseFromString((await members.get(name)?.()) ?? "", "text/xml");
  const all = (parent, tag) => [...parent.getElementsByTagNameNS("*", tag)];
  const textOf = (parent) => all(parent, "t").map((run) => run.textContent).join("")
    .replace(/_x([0-9A-F]{4})_/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
  const shared = all(await xml("xl/sharedStrings.xml"), "si").map(textOf);
  for (const name of [...members.keys()].filter((name) => /^xl\/worksheets\/[^/]+\.xml$/.test(name))) {
    yield all(await xml(name), "row").map((row) => {
      const cells = [];
      for (let cell = row.firstElementChild; cell; cell = cell.nextElementSibling) {
        const letters = /^[A-Z]{1,3}/.exec(cell.getAttribute("r") ?? "")?.[0];
        const at = letters ? [...letters].reduce((sum, c) => sum * 26 + c.charCodeAt(0) - 64, 0) - 1 : cells.length;
        const kind = cell.getAttribute("t");
        const value = kind === "inlineStr" ? textOf(cell) : cell.querySelector("v")?.textContent;
        cells[at] = kind === "s" ? shared[value] : value;
      }
      return Array.from(cells, (cell) => cell ?? "");
    });
  }
}

// For each name in a zip file, a function that gives its text.
function zipMembers(bytes) {
  const view = new DataView(bytes.buffer);
  const [short, long] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  let end = bytes.length - 22;
  while (end >= 0 && long(end) !== 0x06054b50) end--;
  if (end < 0) throw new Error("it is damaged or truncated");
  const members = new Map();
  for (let at = long(end + 16); long(at) === 0x02014b50; at += 46 + short(at + 28) + short(at + 30) + short(at + 32)) {
    const [isDeflated, size, local] = [short(at + 10) === 8, long(at + 20), long(at + 42)];
    members.set(new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + short(at + 28))), () => {
      const start = local + 30 + short(local + 26) + short(local + 28);
      const stream = new Blob([bytes.subarray(start, start + size)]).stream();
      return new Response(isDeflated ? stream.pipeThrough(new DecompressionStream("deflate-raw")) : stream).text();
    });
  }
  return members;
}
