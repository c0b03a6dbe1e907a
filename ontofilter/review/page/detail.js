// The current term, with its concept, its alternatives and its passages.

const ROOM = 640; // characters; what the sentences leave of it is filled from their passages
let detailed; // the term that the fields belong to

function identifier(id) {
  const href = addressOf(id);
  return href ? element("a", { href, target: "_blank", rel: "noopener noreferrer" }, id) : id;
}

function conceptLine(term) {
  const { corrected } = stateOf(term);
  const found = [term.name && `${term.name} `, term.id ? identifier(term.id) : "not linked"].filter(Boolean);
  if (!corrected) return [typeChip(term.type), " ", ...found];
  return [`${correctedName(term) ?? ""} `, identifier(corrected), " ", element("s", {}, term.name || term.id)];
}

function facts(term) {
  const { decision } = stateOf(term);
  const unclear = decision && statusOf(term) === "undecided" && element("span", { class: "warn" }, ` · unclear decision: ${decision}`);
  if (!term.mentions) return [term.key ? "Decided earlier; not counted in these documents" : "Added by you", unclear];
  const dropped = term.dropped ? `, ${number(term.dropped)} dropped` : "";
  const rescue = !term.kept && !decision && element("span", { class: "warn" }, " · accept to rescue it");
  return [`Score ${term.score.toFixed(2)} · ${counted(term.documents, "document")} · ${number(term.kept)} kept${dropped}`, rescue, unclear];
}

// Each quote is its document, its section, and its text in five parts: the mention, its sentence and the rest around it.
function quotesOf(term) {
  if (data.quotes[term.rank]) {
    return data.quotes[term.rank].map(([passage, start, end, opening, close]) => {
      const [document, section, text] = data.passages[passage];
      const characters = [...text]; // offsets count code points
      const cuts = [0, opening, start, end, close, characters.length];
      return [document, section, ...cuts.slice(1).map((cut, at) => characters.slice(cuts[at], cut).join(""))];
    });
  }
  const cells = [term.example_1, term.example_2, term.example_3].map((cell) => /^\[(.*?)\] (.*?)«(.*)»(.*)$/s.exec(cell));
  return cells.filter(Boolean).map(([, document, ...sentence]) => [document, "", "", ...sentence, ""]);
}

function figure([document, section, above, before, mention, after, below], _, quotes) {
  if ($("passages").ariaPressed !== "true") {
    const reach = Math.max(0, ROOM - quotes.flatMap((quote) => quote.slice(3, 6)).join("").length) / (2 * quotes.length);
    if (above.length > reach) above = `… ${above.slice(above.length - reach).replace(/^\S*\s*/, "")}`;
    if (below.length > reach) below = `${below.slice(0, reach).replace(/\s*\S*$/, "")}\u00a0…`;
  }
  const text = [element("span", {}, above), before, element("mark", {}, mention), after, element("span", {}, below)];
  const source = [document, section.toLowerCase()].filter(Boolean).join(" · ");
  return element("figure", {}, element("figcaption", { class: "quiet" }, source), element("blockquote", {}, ...text));
}

function alternative([id, name], at) {
  const attributes = { "aria-pressed": id === stateOf(detailed).corrected, title: name, onclick: () => choose(at) };
  return [element("button", attributes, at < 9 && element("kbd", {}, String(at + 1)), ` ${name}`), element("span", {}, identifier(id))];
}

function showDetail() {
  const [term, isAnother] = [current(), current() !== detailed];
  const fill = (id, children) => $(id).replaceChildren(...children.filter(Boolean));
  detailed = term;
  $("detail").classList.toggle("empty", !term);
  if (!term) return;
  const [state, alternatives] = [stateOf(term), data.alternatives[term.rank] ?? []];
  fill("term", [term.term, term.long_form && element("small", {}, ` ${term.long_form}`)]);
  fill("spellings", [term.variants && `also ${term.variants}`]);
  fill("concept", conceptLine(term));
  fill("facts", facts(term));
  fill("alternatives", alternatives.flatMap(alternative));
  fill("quotes", quotesOf(term).map(figure));
  $("choices").hidden = !alternatives.length;
  $("context").hidden = !$("quotes").children.length;
  $("accept").ariaPressed = statusOf(term) === "accepted";
  $("reject").ariaPressed = statusOf(term) === "rejected";
  [$("corrected").value, $("note").value] = [state.corrected, state.note];
  if (isAnother) $("detail").scrollTop = 0;
}

// Takes what has been typed in the fields. Returns whether that changed anything.
function commitFields() {
  if (!detailed) return false;
  const state = stateOf(detailed);
  const typed = (id) => $(id).isTyped && (($(id).isTyped = false), $(id).value.trim() !== state[id]);
  const fields = {};
  if (typed("note")) fields.note = $("note").value.trim();
  if (typed("corrected")) {
    fields.corrected = $("corrected").value.trim();
    fields.decision = fields.corrected ? "accept" : "";
  }
  if (!Object.keys(fields).length) return false;
  change([[detailed.handle, fields]], `editing ${detailed.term}`);
  return true;
}
