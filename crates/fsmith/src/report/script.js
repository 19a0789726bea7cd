"use strict";

const MOST_KEYS = 40;
const MOST_STEPS_SHOWN = 300;

const element = (id) => document.getElementById(id);
const machine = JSON.parse(element("machine").textContent);
const inputNumbers = new Map(machine.inputs.map((name, number) => [name, number]));
const isSpaced = machine.inputs.some((name) => [...name].length !== 1);
const [box, picture] = [element("string"), element("picture")];
const svg = picture.querySelector("svg");

const stateShapes = [...picture.querySelectorAll(".state")];
const arcShapes = new Map();
for (const shape of picture.querySelectorAll(".arc")) {
  for (const input of shape.dataset.inputs.split(" ")) arcShapes.set(`${shape.dataset.from} ${input}`, shape);
}

// Between spaces, a name that is empty or holds a space stands in JSON's quotes.
const asWord = (name) => (/^$|\s|^"/.test(name) ? JSON.stringify(name) : name);
const inputsByWord = new Map(machine.inputs.map((name) => [asWord(name), name]));

function symbolsOf(text) {
  if (!isSpaced && (machine.symbols === "chars" || !/"/.test(text))) {
    return [...text].filter((character) => inputNumbers.has(character) || character.trim() !== "");
  }
  const words = text.match(/"(?:[^"\\]|\\.)*"(?=\s|$)|\S+/g) ?? [];
  return words.map((word) => inputsByWord.get(word) ?? word);
}

// The steps that a string takes, and why it stopped early if it did.
function run(symbols) {
  const steps = [];
  let state = machine.start;
  for (const symbol of symbols) {
    const input = inputNumbers.get(symbol);
    if (input === undefined) return { steps, state, fault: `${asWord(symbol)} is not a symbol of this machine` };
    const to = machine.states[state].next[input];
    if (to === null) return { steps, state, fault: `there is no arc on ${asWord(symbol)}` };
    steps.push({ from: state, input, to });
    state = to;
  }
  return { steps, state };
}

function answerFor({ steps, state, fault }) {
  if (fault) return machine.kind === "dfa" ? `Rejected: ${fault}` : `Stopped: ${fault}`;
  const last = steps.at(-1);
  const guesses = steps.some(({ from, input }) => machine.states[from].guessed?.includes(machine.inputs[input]));
  const remark = !last ? " (the empty string)" : guesses ? " (by a guessed arc)" : "";
  if (machine.kind === "dfa") return (machine.states[state].accepting ? "Accepted" : "Rejected") + remark;
  if (machine.kind === "moore") return `Class ${asWord(machine.states[state].output)}${remark}`;
  return last ? `Output ${asWord(machine.states[last.from].outputs[last.input])}${remark}` : "";
}

function pathText(steps) {
  const shown = steps.slice(-MOST_STEPS_SHOWN);
  const arrows = shown.map(({ from, input, to }) => {
    const output = machine.kind === "mealy" ? `/${asWord(machine.states[from].outputs[input])}` : "";
    return ` –${asWord(machine.inputs[input])}${output}→ ${machine.states[to].name}`;
  });
  return (shown.length < steps.length ? "…" : machine.states[machine.start].name) + arrows.join("");
}

function light(steps, state) {
  for (const shape of picture.querySelectorAll(".lit")) shape.classList.remove("lit", "current");
  picture.classList.toggle("tracing", steps.length > 0);
  for (const { from, input, to } of steps) {
    for (const shape of [stateShapes[from], arcShapes.get(`${from} ${input}`), stateShapes[to]]) shape?.classList.add("lit");
  }
  const current = stateShapes[state];
  if (!current) return;
  current.classList.add("lit", "current");
  const [frame, place] = [picture.getBoundingClientRect(), current.getBoundingClientRect()];
  if (place.left < frame.left || place.right > frame.right || place.top < frame.top || place.bottom > frame.bottom) {
    picture.scrollBy(place.left - (frame.left + frame.right) / 2, place.top - (frame.top + frame.bottom) / 2);
  }
}

function showArcsOf(state) {
  for (const row of element("arcs").tBodies[0].rows) row.hidden = state !== null && Number(row.dataset.state) !== state;
  const filter = element("filter");
  filter.replaceChildren();
  if (state === null) return;
  filter.append(`Only those from ${machine.states[state].name}: `, button("show all", follow));
}

function follow() {
  const result = run(symbolsOf(box.value));
  element("answer").textContent = answerFor(result);
  element("path").textContent = pathText(result.steps);
  light(result.steps, result.state);
  showArcsOf(null);
}

function select(state) {
  const exits = machine.states[state].next.map((to, input) => ({ from: state, input, to })).filter(({ to }) => to !== null);
  light(exits, state);
  showArcsOf(state);
  element("path").textContent = `The arcs from ${machine.states[state].name}`;
}

function button(text, onclick) {
  return Object.assign(document.createElement("button"), { textContent: text, onclick });
}

function zoom(factor, least = 0.05) {
  const { width, height } = svg.viewBox.baseVal;
  const fitting = Math.min((picture.clientWidth - 2) / width, (0.76 * innerHeight) / height, 1.6);
  const wanted = factor === "fit" ? fitting : (svg.width.baseVal.value / width) * factor;
  const scale = Math.min(Math.max(wanted, Math.min(least, 1)), 4);
  const middle = [picture.scrollLeft + picture.clientWidth / 2, picture.scrollTop + picture.clientHeight / 2];
  const growth = (scale * width) / svg.width.baseVal.value;
  svg.setAttribute("width", scale * width);
  svg.setAttribute("height", scale * height);
  picture.scrollTo(middle[0] * growth - picture.clientWidth / 2, middle[1] * growth - picture.clientHeight / 2);
}

document.addEventListener("click", ({ target }) => {
  const shape = target.closest("#picture .state");
  if (shape) select(Number(shape.dataset.state));
  const pressed = target.closest("button");
  if (pressed?.dataset.zoom) zoom(pressed.dataset.zoom);
  if (pressed?.matches(".state")) select(Number(pressed.value));
  if (pressed?.matches(".string")) {
    box.value = pressed.value;
    follow();
  }
  if (pressed?.matches(".state, .string")) box.scrollIntoView();
});

picture.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
  if (pointerType === "mouse" && buttons === 1) picture.scrollBy(-movementX, -movementY);
});

for (const name of machine.inputs.slice(0, MOST_KEYS)) {
  const append = () => {
    box.value = machine.symbols === "words" ? `${box.value} ${asWord(name)}`.trim() : box.value + name;
    follow();
  };
  element("keys").append(button(asWord(name), append));
}
box.addEventListener("input", follow);
element("zoom").hidden = !svg;
// A large picture opens at a size that can be read, and scrolls.
if (svg) zoom("fit", 0.7);
follow();
