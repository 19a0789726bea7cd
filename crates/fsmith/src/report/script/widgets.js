// Elements, lists that take one press of Tab, and tables that grow on demand.

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Children that are strings become text, and never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const note = (...children) => make("p", { className: "note" }, ...children);
const code = (...children) => make("code", {}, ...children);
const button = (content, onclick) => make("button", { onclick }, content);

// Leaves one button of a list in the order of Tab.
function rove(list, current = list.querySelector("tbody button") ?? list.querySelector("button")) {
  for (const other of list.querySelectorAll("button")) other.tabIndex = other === current ? 0 : -1;
}

document.addEventListener("focusin", ({ target }) => {
  const list = target.closest(".roving");
  if (list && target.matches("button")) rove(list, target);
});

document.addEventListener("keydown", (event) => {
  const list = event.target.closest(".roving");
  if (!list || event.altKey || event.ctrlKey || event.metaKey) return;
  const all = [...list.querySelectorAll("button")];
  const at = all.indexOf(event.target);
  const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: all.length - 1 };
  if (!(event.key in moves)) return;
  event.preventDefault();
  all[moves[event.key]]?.focus();
});

// Puts the first few items into `holder`. Gives a button for more, and a function that starts afresh.
function paged(holder, items, render, first, onChange = () => {}) {
  const more = make("button", { className: "more" });
  const fill = (count) => {
    const shown = holder.children.length;
    const added = items.slice(shown, shown + count).map(render);
    holder.append(...added);
    onChange();
    const left = items.length - holder.children.length;
    Object.assign(more, { hidden: left === 0, textContent: `Show more (${left} left)` });
    return added[0];
  };
  more.onclick = () => {
    const added = fill(Math.max(50, holder.children.length));
    (added.querySelector("summary, button") ?? Object.assign(added, { tabIndex: -1 })).focus();
  };
  const restart = () => {
    holder.replaceChildren();
    fill(first);
  };
  restart();
  return [more, restart];
}

const textOrder = new Intl.Collator("en", { numeric: true }).compare;
const order = (first, second) => (typeof first === "number" ? first - second : textOrder(first, second));

// A column has a title, a `value` for each row to sort by, and maybe a `cell` that shows it better.
function table(columns, rows, first = 15) {
  const body = make("tbody");
  const sortBy = (column, heading) => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const keyed = rows.map((row) => [column.value(row), row]).sort((one, other) => sign * order(one[0], other[0]));
    keyed.forEach(([, row], place) => (rows[place] = row));
    restart();
    rove(element, heading.firstChild);
  };
  const heading = (column) => make("th", {}, button(column.title, (event) => sortBy(column, event.target.closest("th"))));
  const element = make("table", { className: "roving" }, make("thead", {}, make("tr", {}, columns.map(heading))), body);
  const cell = (column, row) => {
    const made = make("td", {}, (column.cell ?? column.value)(row));
    if (!column.isPlain) made.dataset.title = column.title;
    return made;
  };
  const render = (row) => make("tr", {}, columns.map((column) => cell(column, row)));
  const [more, restart] = paged(body, rows, render, first, () => rove(element));
  return make("div", {}, element, more);
}
