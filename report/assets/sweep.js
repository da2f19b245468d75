// The page of a sweep: a matrix of failures against services.

const services = data.services.map((name) => ({ name, cells: [], worst: MARKS.size }));
const failures = data.failures;
const writtenRows = all(".failures tbody tr");
for (const [i, failure] of failures.entries()) {
  failure.row = writtenRows[i];
  failure.cells = failure.cells.map(([column, ...phrases]) => {
    const [mark, nodes, cause, outage] = phrases.map((k) => data.phrases[k]);
    const service = services[column];
    const cell = { ...MARKS.get(mark), failure, service, nodes, cause, outage };
    service.cells.push(cell);
    service.worst = Math.min(service.worst, cell.gravity);
    return cell;
  });
}
services.sort((a, b) => a.worst - b.worst);

// written returns copies of some parts of a failure's row in the table.
const written = (failure, selector) => all(selector, failure.row).map((node) => node.cloneNode(true));

function tally(failure) {
  const kinds = [...groupBy(failure.cells, (cell) => cell.label)].map(([label, cells]) => `${number(cells.length)} ${label}`);
  return [kinds.join(", ") || "no effect", failure.outage && `outage ${failure.outage}`].filter(Boolean).join(" · ");
}

function cellList(cells, nameOf) {
  const draw = (cell) => el(`button.chip.wide.${cell.mark}`, { onclick: () => showCell(cell) },
    icon(cell.mark), el("span.name", nameOf(cell)), el("span.note", cell.label));
  return el("div.chips", paged(cells.toSorted((a, b) => a.gravity - b.gravity), 12, draw));
}

function aftermath(failure) {
  const left = failure.capacity?.map((c) => [`Free ${c.name}`, `${number(c.free)} of ${number(c.total)}`]) ?? [];
  return facts(["Quorum", failure.quorum ? "kept" : "lost"], ["Fenced", failure.fenced?.join(", ")], ...left);
}

function part(title, nodes) {
  return nodes.length && panel.section(title, nodes);
}

let chosen;

function highlight() {
  for (const node of all(".cell")) node.classList.toggle("selected", node.cell === chosen);
}

function choose(cell) {
  chosen = cell;
  highlight();
}

function showCell(cell) {
  const { failure, service, one, nodes, cause, outage } = cell;
  const others = failure.cells.filter((other) => other !== cell);
  choose(cell);
  panel.show(`If ${failure.name}`, service.name,
    el("section.why",
      el("p.verdict", `${service.name} ${one}${cause ? ` because ${cause}` : ""}.`),
      el("p.note", nodes),
      outage && el("p.note", `Outage: ${outage}`)),
    panel.section("The cluster afterwards", aftermath(failure)),
    part("The split", written(failure, ".split")),
    others.length && panel.section("Also affected", cellList(others, (other) => other.service.name)),
    part("To see all of it", written(failure, ".command")));
}

function showFailure(failure) {
  choose();
  panel.show("failure", `If ${failure.name}`, aftermath(failure),
    part("What happens", written(failure, ".details")),
    part("The split", written(failure, ".split")),
    part("Longest outage", written(failure, ".longest")),
    panel.section("Affected", failure.cells.length ? cellList(failure.cells, (cell) => cell.service.name) : "No service."),
    part("To see all of it", written(failure, ".command")));
}

function showService(service) {
  const spared = data.stopped?.includes(service.name) ? "It is not running even before a failure." : "No failure affects it.";
  choose();
  panel.show("service", service.name,
    panel.section("Affected if", service.cells.length ? cellList(service.cells, (cell) => cell.failure.name) : spared));
}

panel.onclose = choose;

// Arrow keys go to the nearest button in that direction.
function onkeydown(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  if (!step) return;
  event.preventDefault();
  const { rows } = event.currentTarget;
  for (let at = event.target.closest("td, th"); at; ) {
    at = rows[at.parentNode.rowIndex + step[0]]?.cells[at.cellIndex + step[1]];
    if (at?.querySelector("button")) return at.querySelector("button").focus();
  }
}

function row(failure, columns) {
  const cells = new Map(failure.cells.map((cell) => [cell.service, cell]));
  const button = (cell) => {
    const words = `If ${failure.name}, ${cell.service.name} ${cell.one}`;
    const node = el(`button.cell.${cell.mark}`, { "data-key": words, "aria-label": words, title: words, onclick: () => showCell(cell) }, icon(cell.mark));
    return Object.assign(node, { cell });
  };
  return el("tr",
    el("th", { scope: "row" },
      el("button", { "data-key": failure.name, onclick: () => showFailure(failure) },
        el("b", failure.name), written(failure, ".tag.bad"), el("span.note", tally(failure)))),
    columns.map((service) => el("td", cells.has(service) && button(cells.get(service)))),
    el("td.slack"));
}

const limits = { failures: 40, services: 30 };

function more(name, hidden) {
  const onclick = () => {
    limits[name] += 100;
    views.draw();
  };
  return hidden > 0 && el("button.more", { onclick }, `${number(hidden)} more ${name}`);
}

// A search for a service keeps the failures that affect it, and the other way round.
function matching() {
  if (!search.text) return [failures, services];
  const named = (each) => search.finds(each.name);
  const affected = new Set(failures.filter(named).flatMap((failure) => failure.cells.map((cell) => cell.service)));
  return [failures.filter((f) => named(f) || f.cells.some((cell) => named(cell.service))), services.filter((s) => named(s) || affected.has(s))];
}

function draw() {
  const [rows, found] = matching();
  if (!rows.length && !found.length) return search.text && nothingFound();
  const columns = found.slice(0, limits.services);
  const marks = new Set(failures.flatMap((failure) => failure.cells.map((cell) => cell.mark)));
  const heading = (service) => el("th", { scope: "col" }, el("button", { "data-key": `service ${service.name}`, title: service.name, onclick: () => showService(service) }, service.name));
  return [
    el("p.legend",
      el("span.lead", "The worst failure comes first. Select a cell for its cause.",
        columns.length < found.length && ` These are ${columns.length} of ${count(found.length, "service")}: search for others, or select a failure.`),
      looks.filter(({ mark }) => marks.has(mark)).map(({ mark, label }) => el("span", el(`span.key.${mark}`, icon(mark)), label))),
    el(`div.matrix.${columns.reduce((width, s) => width + Math.max(s.name.length, 4) + 2, 0) < 100 ? "few" : ""}`,
      el("table", { onkeydown },
        el("thead", el("tr", el("td"), columns.map(heading), el("td.slack"))),
        el("tbody", rows.slice(0, limits.failures).map((failure) => row(failure, columns))))),
    el("div.chips", more("failures", rows.length - limits.failures), more("services", found.length - limits.services)),
  ];
}

function openBestMatch() {
  const best = (list) => list.find((each) => each.name === search.text) ?? list.find((each) => search.finds(each.name));
  const [service, failure] = [best(services), best(failures)];
  if (service && failure?.name !== search.text) showService(service);
  else if (failure) showFailure(failure);
}

const matrix = { id: "matrix", title: "Matrix", draw, highlight };
const views = tabsOf([matrix, writtenView("table", "Table", [[".failures tbody tr", 40, "failures"]])], matrix);
addSearch("Search failures and services", views.draw, openBestMatch);
document.body.append(panel.node);
views.start();
