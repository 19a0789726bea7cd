// The panel beside the picture, which shows the evidence for whatever is selected.

const MOST_STEPS_SHOWN = 200;

const [box, panel, stateMenu] = [byId("string"), byId("panel"), byId("state")];
const pictures = [...document.querySelectorAll(".picture")].map((frame, place) => new Picture(frame, machines[place]));
// The machine on show, how to show the selection again in another, and the button of a list that made the selection.
const view = { machine: machines[0], picture: pictures[0], again: null, origin: null };

// Only a string has a verdict, so any other selection clears it.
function present({ heading, parts, arcs, state, shown = state, marked, symbols, again }) {
  if (!symbols) box.value = "";
  byId("answer").replaceChildren(...(symbols ? machines.map((machine) => verdictOf(machine, symbols(machine))) : []));
  stateMenu.value = state ?? "";
  const back = view.origin && make("button", { id: "back", onclick: goBack }, "Back to the list");
  panel.replaceChildren(make("h3", { id: "selection" }, heading), ...[back, ...parts.flat()].filter(Boolean));
  panel.scrollTop = 0;
  view.picture.light(arcs, shown, marked);
  view.again = again;
}

function verdictOf(machine, symbols) {
  const [verdict, remark] = machine.verdict(machine.run(symbols));
  const name = machines.length > 1 && `${machine.name}: `;
  return make("span", {}, name, make("b", {}, verdict), remark && ` (${remark})`);
}

// A button that selects something. The panel takes the focus, since the button may be far away or about to go.
function picker(content, select) {
  return button(content, ({ currentTarget }) => pick(currentTarget, select));
}

function pick(source, select) {
  if (!panel.contains(source)) view.origin = source;
  select();
  panel.focus({ preventScroll: true });
  revealPanel();
}

// With the controls above it, if there is room.
function revealPanel() {
  const explorer = byId("explorer");
  (explorer.offsetHeight <= innerHeight ? explorer : panel.parentElement).scrollIntoView({ block: "nearest" });
}

function goBack() {
  const { origin } = view;
  (origin?.isConnected ? origin : box).focus();
}

const stateButton = (state) => picker(code(view.machine.states[state]), () => showState(state));

function showState(state) {
  const { machine } = view;
  const [exits, way] = [machine.exits(state), machine.wayTo(state)];
  const reached = way ? ["Reached by ", picker(spelling(way, 0), () => showSymbols(way))] : ["No string reaches it."];
  const concerns = (group) => group.state === state || (machine.hasArcOutputs && group.arc !== null && machine.source(group.arc) === state);
  const parts = [make("p", {}, reached), make("p", {}, stateFacts(state)), arcsPart("Arcs from here", exits, false), evidence(concerns)];
  present({ heading: `State ${machine.states[state]}`, parts, arcs: exits, state });
}

function stateFacts(state) {
  const { machine } = view;
  if (machine.ends) return `${counted(machine.ends[state], "trace")} ended here.`;
  if (machine.pieces) return `If the input ends here, it writes ${machine.pieces[1][state] || "nothing"}.`;
  if (machine.hasArcOutputs) return "";
  const label = asWord(machine.output(state));
  const kind = machine.kind === "dfa" ? `It ${machine.said[state] === 1 ? "accepts" : "rejects"}.` : `Its class is ${label}.`;
  if (!machine.votes) return kind;
  const [agree, disagree] = machine.votes.map((votes) => votes[state]);
  return `${kind} Of ${counted(agree + disagree, "string")} that end here, ${agree} are labelled ${label} and ${disagree} are not.`;
}

function showArcs(arcs, heading = view.machine.describe(arcs[0])) {
  const { machine } = view;
  const chosen = new Set(arcs);
  const ends = arcs.length === 1 && make("p", {}, "From ", stateButton(machine.source(arcs[0])), " to ", stateButton(machine.next[arcs[0]]));
  const parts = [ends, arcsPart("Counts", arcs, true), evidence((group) => chosen.has(group.arc))];
  present({ heading, parts, arcs, marked: arcs[0], shown: arcs.length === 1 ? machine.next[arcs[0]] : undefined });
}

function showShape(shape) {
  if (shape.matches(".state")) return showState(Number(shape.dataset.state));
  const arcs = view.picture.arcsOf(shape);
  showArcs(arcs, arcs.length === 1 ? undefined : `${counted(arcs.length, "arc")} of this ${shape.matches(".arc") ? "arrow" : "rule"}`);
}

function arcsPart(heading, arcs, showsSource) {
  const { uses } = view.machine;
  const busiestFirst = [...arcs].sort((one, other) => (uses ? uses[other] - uses[one] : 0));
  return arcs.length === 0 ? [] : [make("h4", {}, heading), table(arcColumns(showsSource), busiestFirst, 12)];
}

// The rows of each listing that belong to the selection.
function evidence(concerns) {
  if (view.machine !== machines[0]) return [];
  return data.listings.flatMap((listing) => {
    const groups = listing.groups.filter(concerns);
    const rows = groups.flatMap((group) => group.rows);
    const warnings = groups.filter((group) => group.is_warning).map((group) => make("p", { className: "warning" }, group.note));
    return rows.length === 0 ? [] : [make("h4", {}, listing.heading), ...warnings, table(rowColumns(listing), rows, 4)];
  });
}

function showTyped() {
  view.origin = null;
  showRun("This string", (machine) => machine.symbolsOf(box.value), 0, []);
}

function showSymbols(symbols, heading = "This string", step = 0, facts = []) {
  box.value = view.machine.spell(symbols);
  showRun(heading, () => symbols, step, facts);
}

function showRow(listing, [word, step, cells]) {
  const symbols = data.words[word].slice(0, listing.is_cut && step > 0 ? step : undefined).map((symbol) => data.symbols[symbol]);
  const [heading, ...facts] = listing.columns.map((column, place) => [column.title, cellText(column, cells[place])]);
  showSymbols(symbols, heading.join(" "), step, facts.filter(([, value]) => value !== ""));
}

// `symbols` gives the string as a machine reads it. `step` counts from 1, and 0 marks none.
function showRun(heading, symbols, step, facts) {
  const { machine } = view;
  const names = symbols(machine);
  const { arcs, state } = machine.run(names);
  const marked = arcs[step - 1];
  const stepText = (number) => {
    if (number > names.length) return arcs.length < names.length ? "the end" : machine.describeEnd(state);
    return number <= arcs.length ? machine.describe(arcs[number - 1]) : `${asWord(names[number - 1])}, which the machine cannot follow`;
  };
  const where = step > names.length ? "After the last step: " : `Step ${step} of ${names.length}: `;
  const arc = marked === undefined ? code(stepText(step || 1)) : picker(code(stepText(step)), () => showArcs([marked]));
  const warnings = machine === machines[0] ? data.listings.flatMap((listing) => listing.groups).filter((it) => it.is_warning && it.arc === marked) : [];
  const parts = [
    step > 0 && make("p", { id: "step" }, where, arc),
    facts.map(([title, value]) => make("p", {}, `${title}: `, code(value))),
    warnings.map((group) => make("p", { className: "warning" }, group.note)),
    make("p", {}, arcs.length < names.length ? "It stops in " : "It ends in ", stateButton(state)),
    stepList(Math.min(names.length, arcs.length + 1), step, stepText),
  ];
  const current = marked === undefined ? state : machine.next[marked];
  present({ heading, parts, arcs, shown: current, marked, symbols, again: () => showRun(heading, symbols, step, facts) });
}

// The last steps of a long string, or those around the marked one.
function stepList(count, marked, stepText) {
  const last = marked > 0 ? Math.min(count, marked + MOST_STEPS_SHOWN / 2) : count;
  const first = Math.max(1, last - MOST_STEPS_SHOWN + 1);
  const numbers = Array.from({ length: last + 1 - first }, (_, offset) => first + offset);
  const item = (number) => make("li", {}, make(number === marked ? "mark" : "span", {}, stepText(number)));
  const heading = numbers.length < count ? `Steps ${first} to ${last}` : "Steps";
  return count === 0 ? [] : [make("h4", {}, heading), make("ol", { id: "steps", start: first }, numbers.map(item))];
}
