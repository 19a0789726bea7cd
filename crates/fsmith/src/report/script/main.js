// Wiring the controls, and the first view.

const MOST_KEYS = 60;

const listingSections = data.listings.filter((listing) => listing.id).map(listingSection);

function addSymbol(name) {
  box.value = view.machine.spell([...view.machine.symbolsOf(box.value), name]);
  showTyped();
}

function showMachine(place) {
  view.picture.frame.hidden = true;
  Object.assign(view, { machine: machines[place], picture: pictures[place] });
  const { machine, picture } = view;
  stateMenu.replaceChildren(new Option("none", ""));
  machine.states.forEach((name, state) => stateMenu.append(new Option(name, state)));
  byId("keys").replaceChildren(...machine.inputs.slice(0, MOST_KEYS).map((name) => button(asWord(name), () => addSymbol(name))));
  byId("listings").replaceChildren(...listingSections, statesSection(), arcsSection());
  byId("zoom").hidden = !picture.svg;
  for (const list of document.querySelectorAll(".roving")) rove(list);
  picture.open();
  (view.again ?? showTyped)();
}

box.addEventListener("input", showTyped);
stateMenu.addEventListener("change", () => {
  view.origin = null;
  if (stateMenu.value === "") showTyped();
  else showState(Number(stateMenu.value));
});
panel.addEventListener("keydown", ({ key }) => key === "Escape" && goBack());

document.addEventListener("click", ({ target }) => {
  const pressed = target.closest("button");
  if (pressed?.dataset.zoom) view.picture.zoom(pressed.dataset.zoom);
  if (pressed?.dataset.state) pick(pressed, () => showState(Number(pressed.dataset.state)));
  const shape = target.closest(".picture :is(.state, .arc, .rule)");
  if (!shape) return;
  view.origin = null;
  showShape(shape);
  revealPanel();
});

for (const { frame } of pictures) {
  frame.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) frame.scrollBy(-movementX, -movementY);
  });
}

byId("choice").hidden = machines.length === 1;
byId("which").append(...machines.map((machine) => new Option(machine.name)));
byId("which").addEventListener("change", ({ target }) => showMachine(target.selectedIndex));
showMachine(0);
