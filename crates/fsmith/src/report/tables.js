"use strict";

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = heading.closest("table").tBodies[0];
  const order = new Intl.Collator("en", { numeric: true });
  const key = (row) => row.cells[heading.cellIndex].textContent;
  body.append(...[...body.rows].sort((first, second) => sign * order.compare(key(first), key(second))));
}

for (const button of document.querySelectorAll("th button")) button.onclick = () => sortBy(button.parentElement);
