// The tables: the page's listings, and the states and arcs of the machine on show.

// Of a longer string, a row shows the part around its marked step.
const SYMBOLS_IN_ROW = { words: 12, chars: 60, either: 60 };

// A string, with the step marked that `step` counts from 1.
function spelling(symbols, step, before = "", after = "") {
  if (symbols.length === 0 && step === 0) return make("i", {}, "the empty string");
  const isSpaced = view.machine.split === "words";
  const shown = (name) => (isSpaced ? asWord(name) : name.replace(" ", "␣"));
  const pieces = [...symbols.map(shown), ...(step > symbols.length ? ["(end)"] : [])];
  const parts = pieces.flatMap((text, place) => [place > 0 && isSpaced && " ", place + 1 === step ? make("mark", {}, text) : text]);
  return code(before, parts, after);
}

function rowSpelling(listing, [number, step]) {
  const word = data.words[number];
  const length = listing.is_cut && step > 0 ? step : word.length;
  const most = SYMBOLS_IN_ROW[view.machine.split];
  const end = Math.min(length, Math.max(most, step + most / 2));
  const start = Math.max(0, end - most);
  const symbols = word.slice(start, end).map((symbol) => data.symbols[symbol]);
  return spelling(symbols, step && step - start, start > 0 && "… ", end < length && " …");
}

function cellText(column, value) {
  if (value === null) return "nothing";
  return column.names ? asWord(column.names[value]) : value;
}

function rowColumns(listing) {
  const columns = listing.columns.map((column, place) => ({ title: column.title, value: (row) => cellText(column, row[2][place]) }));
  const strings = {
    title: listing.strings,
    isPlain: true,
    value: ([word, step]) => (listing.is_cut ? step : data.words[word].length),
    cell: (row) => picker(rowSpelling(listing, row), () => showRow(listing, row)),
  };
  return listing.strings ? [columns[0], strings, ...columns.slice(1)] : columns;
}

function groupTable(listing, group) {
  const { rows, count } = group;
  return [table(rowColumns(listing), rows, 10), rows.length < count && note(`The page holds ${rows.length} of these ${count}.`)];
}

// A group that belongs to an arc, whose table is made when it is first opened.
function foldedGroup(listing, group, isOpen) {
  const noArc = group.state === null ? "the empty string" : machines[0].describeEnd(group.state);
  const title = code(group.arc === null ? noArc : machines[0].describe(group.arc));
  const summary = make("summary", {}, title, " ", make("span", { className: group.is_warning ? "warning" : "note" }, group.note));
  const details = make("details", { open: isOpen }, summary);
  const fill = () => details.open && details.children.length === 1 && details.append(make("div", {}, groupTable(listing, group)));
  details.ontoggle = fill;
  fill();
  return details;
}

function section(id, heading, text, ...body) {
  return make("section", { id }, make("h2", {}, heading), note(text), ...body);
}

function listingSection(listing) {
  const groups = listing.groups.filter((group) => group.count > 0);
  const holder = make("div");
  const render = (group) => foldedGroup(listing, group, group === groups[0]);
  const isFolded = groups.some((group) => group.note);
  const body = isFolded ? [holder, paged(holder, groups, render, 8)[0]] : groups.flatMap((group) => groupTable(listing, group));
  return section(listing.id, listing.heading, listing.note, body);
}

function arcColumns(showsSource) {
  const { machine } = view;
  const inputCell = (arc) => picker(code(asWord(machine.input(arc))), () => showArcs([arc]));
  const remark = (arc) => machine.guessed.has(arc) && make("span", { className: "guess" }, " (a guess)");
  const visits = new Map();
  const chance = (arc) => {
    const state = machine.source(arc);
    if (!visits.has(state)) visits.set(state, machine.exits(state).reduce((sum, exit) => sum + machine.uses[exit], machine.ends[state]));
    return machine.uses[arc] / visits.get(state);
  };
  const hasVotes = machine.votes && machine.hasArcOutputs;
  return [
    showsSource && { title: "From", value: (arc) => machine.states[machine.source(arc)] },
    { title: "Input", isPlain: true, value: (arc) => machine.input(arc), cell: (arc) => [inputCell(arc), remark(arc)] },
    { title: "To", value: (arc) => machine.states[machine.next[arc]] },
    machine.hasArcOutputs && { title: "Output", value: (arc) => asWord(machine.output(arc)) },
    machine.uses && { title: "Taken", value: (arc) => machine.uses[arc] },
    machine.ends && { title: "Chance", value: chance, cell: (arc) => `${Number((100 * chance(arc)).toPrecision(3))}%` },
    hasVotes && { title: "Disputed", value: (arc) => machine.votes[1][arc] },
  ].filter(Boolean);
}

function statesSection() {
  const { machine } = view;
  const total = (counts, state) => machine.exits(state).reduce((sum, arc) => sum + counts[arc], 0);
  const votes = (side) => (state) => (machine.hasArcOutputs ? total(machine.votes[side], state) : machine.votes[side][state]);
  const way = (state) => (machine.wayTo(state) ? spelling(machine.wayTo(state), 0) : "no string");
  const columns = [
    { title: "State", isPlain: true, value: (state) => machine.states[state], cell: stateButton },
    { title: "Reached by", value: (state) => machine.wayTo(state)?.length ?? Infinity, cell: way },
    !machine.hasArcOutputs && !machine.ends && { title: "Label", value: (state) => asWord(machine.output(state)) },
    machine.pieces && { title: "Ending", value: (state) => machine.pieces[1][state] },
    machine.votes && { title: "Agree", value: votes(0) },
    machine.votes && { title: "Disputed", value: votes(1) },
    machine.ends && { title: "Go on", value: (state) => total(machine.uses, state) },
    machine.ends && { title: "End", value: (state) => machine.ends[state] },
  ];
  const counts = machine.hasArcOutputs ? "steps that leave it, by their outputs" : "strings that end in it, by their labels";
  const text = machine.votes ? ` The counts are the ${counts}.` : machine.ends ? " The counts are from the training log." : "";
  return section("states", "States", `Each has a shortest string that reaches it.${text}`, table(columns.filter(Boolean), [...machine.states.keys()]));
}

function arcsSection() {
  const { next, uses, guessed } = view.machine;
  const arcs = [...next.keys()].filter((arc) => next[arc] !== null);
  if (uses) arcs.sort((one, other) => guessed.has(one) - guessed.has(other) || uses[one] - uses[other]);
  const text = uses ? "The least taken come first, since they are the likeliest to be wrong. Guesses come last." : "A heading sorts by its column.";
  return section("arcs", "Arcs", text, table(arcColumns(true), arcs));
}
