// Sorting, search and examples for a report's tables. The user's text is only ever set as text.
"use strict";

const FIRST_ROWS = 25; // as in page.py
const dialog = document.querySelector("dialog");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showExamples(title, examples) {
  dialog.querySelector("h3").textContent = title;
  dialog.querySelector("ul").replaceChildren(
    ...examples.map(([name, label, before, found, after]) =>
      element("li", {},
        element("small", {}, `${name} (${label})`),
        before, found && element("mark", {}, found), after)),
  );
  dialog.showModal();
}

// A column sorts by number if each of its cells is empty or starts with one. Empty cells come last.
function sorted(rows, column, sign) {
  const texts = rows.map((row) => row[column]);
  const numbers = texts.map(parseFloat);
  const isNumeric = texts.every((text, n) => text === "" || !Number.isNaN(numbers[n]));
  const { compare } = new Intl.Collator();
  return [...rows.keys()].sort((a, b) =>
    (texts[a] === "") - (texts[b] === "") ||
    sign * (isNumeric ? numbers[a] - numbers[b] || 0 : compare(texts[a], texts[b])));
}

function explore(figure, { rows, sortable, examples }) {
  const headings = [...figure.querySelectorAll("th")];
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const count = element("span", { className: "hint", role: "status" });
  const more = element("button", { type: "button" }, "Show more");
  let order = [...rows.keys()];
  let limit = sortable ? FIRST_ROWS : rows.length;

  function cell(n, text, column) {
    const own = examples[`${n},${column}`];
    const title = sortable ? text : `${rows[n][0]}, given ${
      headings[1].textContent === "predicted" ? rows[n][1] : headings[column].textContent}`;
    return element("td", { className: headings[column].className },
      own ? element("button", { onclick: () => showExamples(title, own) }, text) : text);
  }

  function draw() {
    const wanted = search.value.toLowerCase();
    const found = wanted
      ? order.filter((n) => rows[n][searched].toLowerCase().includes(wanted))
      : order;
    figure.querySelector("tbody").replaceChildren(...found.slice(0, limit).map((n) =>
      element("tr", {}, ...rows[n].map((text, column) => cell(n, text, column)))));
    count.textContent = `${Math.min(limit, found.length).toLocaleString("en")} of ${
      found.length.toLocaleString("en")}`;
    more.hidden = found.length <= limit;
  }

  const searched = headings.findIndex((th) => ["feature", "attribute"].includes(th.textContent));
  const tools = element("div", { className: "tools" });
  if (sortable) {
    tools.append(search, count);
    figure.querySelector(".scroll").after(element("div", { className: "tools" }, more));
    search.oninput = () => { limit = FIRST_ROWS; draw(); };
    more.onclick = () => { limit += Math.min(3 * limit, 1000); draw(); };
    headings.forEach((th, column) => {
      const onclick = () => {
        const sign = th.ariaSort === "ascending" ? -1 : 1;
        headings.forEach((other) => other.removeAttribute("aria-sort"));
        th.ariaSort = sign > 0 ? "ascending" : "descending";
        order = sorted(rows, column, sign);
        draw();
      };
      th.replaceChildren(element("button", { onclick }, th.textContent));
    });
  }
  const hints = [
    sortable && "Click a heading to sort.",
    Object.keys(examples).length && `Click a ${sortable ? "feature" : "count"} for examples.`,
  ];
  tools.append(element("span", { className: "hint" }, hints.filter(Boolean).join(" ")));
  figure.querySelector("figcaption").after(tools);
  draw();
}

dialog.onclick = (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const { target, x, y } = event;
  if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
};
for (const data of document.querySelectorAll("figure > script")) {
  explore(data.parentElement, JSON.parse(data.textContent));
}
