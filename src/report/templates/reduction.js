// The table of tests. Only one page of rows exists at a time, and names enter it only as text nodes.
"use strict";

const PAGE_ROWS = 50;
const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en-US");
const firstSentence = (text) => text.replace(/\. .*/, ".");

const { reasons, texts, rows } = JSON.parse(byId("data").textContent);
const tests = rows.map(([name, kept, reason, hits, cost, costText, passages]) => {
  const verdict = kept ? "kept" : "dropped";
  return { name, folded: name.toLowerCase(), verdict, reason, hits, cost, costText, passages };
});
const view = { matches: tests, page: 0, key: null, sign: 1, open: new Set() };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function passage([sentence, others, labels, more]) {
  const link = (test) => Object.assign(element("button", "name", test.name), { onclick: () => visit(test) });
  const items = [
    ...others.map((row) => link(tests[row])),
    ...labels.map((label) => element("span", "name", texts[label])),
  ];
  if (more > 0) items.push(element("span", "muted", `… and ${grouped(more)} more; suitecut explain --to json lists all`));
  return [element("p", "", texts[sentence]), element("ul", "", ...items.map((item) => element("li", "", item)))];
}

function details(test) {
  const cell = element("td", "", ...test.passages.flatMap(passage));
  cell.colSpan = byId("tests").classList.contains("costed") ? 5 : 4;
  return element("tr", "details", cell);
}

function rowsOf(test) {
  const name = element("button", "name", test.name);
  const row = element(
    "tr",
    "test",
    element("td", "", name),
    element("td", "verdict", element("span", `pill ${test.verdict} ${test.reason}`, test.verdict)),
    element("td", "why", firstSentence(texts[test.passages[0][0]])),
    element("td", "number hits", grouped(test.hits)),
    element("td", "number cost", texts[test.costText]),
  );
  name.ariaExpanded = view.open.has(test);
  row.onclick = () => {
    // Dragging over a name to copy it ends in a click too.
    if (getSelection().containsNode(row, true) && !getSelection().isCollapsed) return;
    if (view.open.delete(test)) {
      row.nextSibling.remove();
    } else {
      view.open.add(test);
      row.after(details(test));
    }
    name.ariaExpanded = view.open.has(test);
  };
  return view.open.has(test) ? [row, details(test)] : [row];
}

function showPage(page) {
  const [start, total] = [page * PAGE_ROWS, view.matches.length];
  const shown = view.matches.slice(start, start + PAGE_ROWS);
  view.page = page;
  byId("rows").replaceChildren(...shown.flatMap(rowsOf));
  const range = `${grouped(start + 1)}–${grouped(start + shown.length)} of ${grouped(total)}`;
  byId("count").textContent = total > 0 ? range : "No test matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = start + shown.length >= total;
}

const passes = (test, filter) => filter === "all" || filter === test.verdict || filter === test.reason;

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const filter = byId("filter").value;
  const { key, sign } = view;
  view.matches = tests.filter((test) => passes(test, filter) && words.every((word) => test.folded.includes(word)));
  if (key) view.matches.sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  showPage(0);
}

// Shows a test that another one's explanation names.
function visit(test) {
  byId("search").value = test.name.replace(/\s/g, " ");
  byId("filter").value = "all";
  view.open.add(test);
  refresh();
  const position = view.matches.indexOf(test);
  showPage(Math.floor(position / PAGE_ROWS));
  document.querySelectorAll(".test .name")[position % PAGE_ROWS].focus();
}

function turn(pages) {
  showPage(view.page + pages);
  byId("browser").scrollIntoView();
}

const filters = { all: "All tests", kept: "Kept", dropped: "Dropped", ...reasons };
for (const [filter, label] of Object.entries(filters)) {
  const count = tests.filter((test) => passes(test, filter)).length;
  byId("filter").add(new Option(`${label} (${grouped(count)})`, filter));
}

// A heading sorts one way, then the other, then gives the input's order back.
const headings = document.querySelectorAll("th[data-key]");
for (const heading of headings) {
  const key = heading.dataset.key;
  const first = key === "name" ? 1 : -1;
  heading.onclick = () => {
    if (view.key !== key) Object.assign(view, { key, sign: first });
    else if (view.sign === first) view.sign = -first;
    else view.key = null;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    if (view.key) heading.ariaSort = view.sign > 0 ? "ascending" : "descending";
    refresh();
  };
}

byId("search").oninput = byId("filter").onchange = refresh;
byId("previous").onclick = () => turn(-1);
byId("next").onclick = () => turn(1);
refresh();
