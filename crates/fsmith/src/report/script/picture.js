// A picture: lighting its parts, zooming it, and telling what was clicked.

// Past this many arrows, wider targets for the pointer would slow the page.
const MOST_WIDENED = 400;
// A picture opens no smaller than this, so that its text can be read.
const READABLE_SCALE = 0.75;
const SCROLLBAR = 20;

// The most arcs of the legend that get an arrow while they are lit.
const MOST_GHOSTS = 40;

const numbersIn = (text) => text?.split(" ").map(Number);

function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// A curved arrow between the shapes of two states, or a loop under one.
function ghostArrow(from, to) {
  const [source, target] = [from, to].map((shape) => shape.querySelector("rect").getBBox());
  const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const step = ([x, y], angle, across, down = across) => [x + across * Math.cos(angle), y + down * Math.sin(angle)];
  const rim = (box, angle, gap) => step(centre(box), angle, box.width / 2 + gap, box.height / 2 + gap);
  const [[x0, y0], [x1, y1]] = [centre(source), centre(target)];
  const heading = Math.atan2(y1 - y0, x1 - x0);
  const [out, back] = from === to ? [1.9, 2.7] : [heading - 0.4, heading + Math.PI + 0.4];
  const reach = from === to ? 34 : Math.min(Math.hypot(x1 - x0, y1 - y0) / 4, 150);
  const [start, tip] = [rim(source, out, 0), rim(target, back, 2)];
  const line = drawn("path", { d: `M${start}C${step(start, out, reach)} ${step(tip, back, reach)} ${step(tip, back, 8)}` });
  return drawn("g", { class: "ghost lit" }, line, drawn("polygon", { points: [tip, step(tip, back - 0.4, 10), step(tip, back + 0.4, 10)] }));
}

class Picture {
  constructor(frame, machine) {
    Object.assign(this, { frame, machine, svg: frame.querySelector("svg"), arrows: new Map() });
    const all = (selector) => [...frame.querySelectorAll(selector)];
    this.states = new Map(all(".state").map((shape) => [Number(shape.dataset.state), shape]));
    const arrows = all(".arc");
    for (const shape of arrows) {
      for (const arc of this.arcsOf(shape)) this.arrows.set(arc, shape);
      const line = shape.querySelector("path");
      if (arrows.length <= MOST_WIDENED) shape.appendChild(line.cloneNode()).classList.add("target");
    }
    const asSet = (text) => text && new Set(numbersIn(text));
    this.rules = all(".rule").map((shape) => ({ shape, states: asSet(shape.dataset.states), inputs: asSet(shape.dataset.inputs) }));
  }

  // The arrow that shows an arc, or else the first rule that fits it.
  shapeOf(arc) {
    const [state, input] = [this.machine.source(arc), arc % this.machine.inputs.length];
    if (this.arrows.has(arc) || !this.states.has(state) || this.states.get(state).matches(".cut")) return this.arrows.get(arc);
    return this.rules.find(({ states, inputs }) => (states?.has(state) ?? true) && (inputs?.has(input) ?? true))?.shape;
  }

  arcsOf(shape) {
    if (shape.matches(".arc")) return numbersIn(shape.dataset.inputs).map((input) => this.machine.arc(Number(shape.dataset.from), input));
    return [...this.states.keys()].flatMap((state) => this.machine.exits(state)).filter((arc) => this.shapeOf(arc) === shape);
  }

  // `state` and `marked`, an arc, stand out from the rest, and are brought into view.
  light(arcs, state, marked) {
    for (const shape of this.frame.querySelectorAll(".ghost")) shape.remove();
    for (const shape of this.frame.querySelectorAll(".lit")) shape.classList.remove("lit", "current");
    this.frame.classList.toggle("tracing", arcs.length > 0);
    const ghosts = new Map();
    for (const arc of new Set(marked === undefined ? arcs : [marked, ...arcs])) {
      const states = [this.machine.source(arc), this.machine.next[arc]];
      const ends = states.map((end) => this.states.get(end));
      for (const shape of [this.shapeOf(arc), ...ends]) shape?.classList.add("lit");
      if (!this.arrows.has(arc) && ends.every(Boolean) && ghosts.size < MOST_GHOSTS) ghosts.set(states.join(), ends);
    }
    const added = [...ghosts.values()].map((ends) => ghostArrow(...ends));
    this.svg?.append(...added);
    const current = this.states.get(state);
    const arrow = marked === undefined ? undefined : this.shapeOf(marked);
    for (const shape of [current, arrow, arrow?.matches(".rule") ? added[0] : undefined]) shape?.classList.add("lit", "current");
    this.reveal(arrow?.matches(".arc") ? arrow.querySelector("text") : current);
  }

  reveal(shape) {
    if (!shape) return;
    const [frame, place] = [this.frame.getBoundingClientRect(), shape.getBoundingClientRect()];
    if (place.left < frame.left || place.right > frame.right || place.top < frame.top || place.bottom > frame.bottom) {
      const away = (low, high) => (place[low] + place[high] - frame[low] - frame[high]) / 2;
      this.frame.scrollBy(away("left", "right"), away("top", "bottom"));
    }
  }

  zoom(factor, least = 0.02) {
    const { frame, svg } = this;
    if (!svg) return;
    const { width, height } = svg.viewBox.baseVal;
    const room = parseFloat(getComputedStyle(frame).maxHeight);
    const before = svg.width.baseVal.value / width;
    const wanted = factor === "fit" ? Math.min((frame.offsetWidth - SCROLLBAR) / width, (room - 4) / height, 1.4) : before * factor;
    const scale = Math.min(Math.max(wanted, least), 4);
    const middle = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
    svg.setAttribute("width", scale * width);
    svg.setAttribute("height", scale * height);
    frame.scrollTo((middle[0] * scale) / before - frame.clientWidth / 2, (middle[1] * scale) / before - frame.clientHeight / 2);
  }

  open() {
    this.frame.hidden = false;
    this.zoom("fit", READABLE_SCALE);
    this.frame.scrollTo(0, 0);
    this.frame.classList.add("sized");
  }
}
