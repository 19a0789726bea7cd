// The machines of the page, and how they read and run a string.

const data = JSON.parse(document.getElementById("data").textContent);

const SPACE = /\p{White_Space}/u;
const trimmed = (text) => text.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, "");

// Between spaces, a name that is empty or holds a space stands in JSON's quotes.
const asWord = (name) => (name === "" || SPACE.test(name) || name.startsWith('"') ? JSON.stringify(name) : name);

// The name that a word in quotes stands for, if it needed them.
function unquoted(word) {
  try {
    const name = JSON.parse(word);
    return asWord(name) === name ? null : name;
  } catch {
    return null;
  }
}

function wordsOf(text) {
  const names = [];
  for (let rest = trimmed(text); rest !== ""; ) {
    const quotation = rest.match(/^"(?:[^"\\]|\\.)*"(?=\p{White_Space}|$)/su)?.[0];
    const name = quotation ? unquoted(quotation) : null;
    const word = name === null ? rest.match(/^\P{White_Space}+/u)[0] : quotation;
    names.push(name ?? word);
    rest = rest.slice(word.length).replace(/^\p{White_Space}+/u, "");
  }
  return names;
}

// An arc is a number: its state times the number of inputs, plus its input.
class Machine {
  constructor(fields) {
    Object.assign(this, fields);
    this.guessed = new Set(this.guessed);
    this.numbers = new Map(this.inputs.map((name, number) => [name, number]));
    this.hasArcOutputs = this.kind === "mealy" || this.kind === "transducer";
  }

  arc(state, input) {
    return state * this.inputs.length + input;
  }

  source(arc) {
    return Math.floor(arc / this.inputs.length);
  }

  input(arc) {
    return this.inputs[arc % this.inputs.length];
  }

  // That of an arc if arcs have outputs, and otherwise that of a state.
  output(place) {
    return this.outputs[this.said[place]];
  }

  exits(state) {
    return this.inputs.map((_, input) => this.arc(state, input)).filter((arc) => this.next[arc] !== null);
  }

  // As `fsmith predict` splits a file that has this one line.
  symbolsOf(text) {
    if (this.pieces) {
      const line = text.split("\t")[0];
      return this.split === "words" ? (line.match(/\P{White_Space}+/gu) ?? []) : [...(this.numbers.has(" ") ? line : trimmed(line))];
    }
    if (this.split === "chars") return [...text];
    return this.split === "words" || SPACE.test(trimmed(text)) ? wordsOf(text) : [...trimmed(text)];
  }

  spell(symbols) {
    const areCharacters = this.split !== "words" && symbols.every((name) => [...name].length === 1);
    return areCharacters ? symbols.join("") : symbols.map((name) => (this.pieces ? name : asWord(name))).join(" ");
  }

  // The arcs that a string takes, the state that it reaches, and why it stopped early if it did.
  run(symbols) {
    const arcs = [];
    let state = this.start;
    for (const symbol of symbols) {
      const input = this.numbers.get(symbol);
      if (input === undefined) return { arcs, state, fault: `${JSON.stringify(symbol)} is not a symbol of this machine` };
      const arc = this.arc(state, input);
      if (this.next[arc] === null) return { arcs, state, fault: `${this.states[state]} has no arc on ${asWord(symbol)}` };
      arcs.push(arc);
      state = this.next[arc];
    }
    return { arcs, state, fault: null };
  }

  // What the machine says of a run, and a remark on that.
  verdict({ arcs, state, fault }) {
    const isGuess = arcs.some((arc) => this.guessed.has(arc));
    const remark = fault ?? (arcs.length === 0 ? "the empty string" : isGuess ? "by a guessed arc" : "");
    if (this.kind === "stochastic") {
      const isKnown = !fault && this.ends[state] > 0;
      return [isKnown ? "A path of the machine" : "Not a path of the machine", isKnown || fault ? remark : "no trace ended here"];
    }
    if (this.kind === "dfa") return [!fault && this.said[state] === 1 ? "Accepted" : "Rejected", remark];
    if (fault) return ["No output", remark];
    if (this.pieces) {
      const [texts, endings, joint] = this.pieces;
      const output = [...arcs.map((arc) => texts[this.said[arc]]), endings[state]].filter(Boolean).join(joint);
      return [output === "" ? "Empty output" : `Output ${output}`, remark];
    }
    if (this.kind === "moore") return [`Class ${asWord(this.output(state))}`, remark];
    return [arcs.length > 0 ? `Output ${asWord(this.output(arcs.at(-1)))}` : "No output", remark];
  }

  // The symbols of a shortest string that reaches a state, or null if none does.
  wayTo(state) {
    if (!this.lastArcs) {
      this.lastArcs = new Map([[this.start, null]]);
      for (const from of this.lastArcs.keys()) {
        for (const arc of this.exits(from)) if (!this.lastArcs.has(this.next[arc])) this.lastArcs.set(this.next[arc], arc);
      }
    }
    if (!this.lastArcs.has(state)) return null;
    const symbols = [];
    for (let arc = this.lastArcs.get(state); arc !== null; arc = this.lastArcs.get(this.source(arc))) symbols.push(this.input(arc));
    return symbols.reverse();
  }

  // What happens when a string ends in a state.
  describeEnd(state) {
    return `the end in ${this.states[state]}${this.pieces ? ` / ${asWord(this.pieces[1][state] || "ε")}` : ""}`;
  }

  describe(arc) {
    const output = this.hasArcOutputs ? ` / ${asWord(this.output(arc))}` : "";
    return `${this.states[this.source(arc)]} — ${asWord(this.input(arc))}${output} → ${this.states[this.next[arc]]}`;
  }
}

const machines = data.machines.map((fields) => new Machine(fields));
