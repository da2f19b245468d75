// The page of a sweep: a matrix of failures against services.

// The kinds of effect, the worst first, each with its mark and its words.
const EFFECTS = {
  lost: ["stopped", "is lost"],
  stopping: ["blocked", "waits to stop"],
  unpromoted: ["demoted", "is promoted nowhere"],
  moved: ["moved", "moves"],
  restarted: ["restarted", "restarts"],
  reduced: ["down", "has fewer instances"],
  promoted: ["promoted", "is promoted"],
  started: ["started", "starts"],
};
const KINDS = Object.keys(EFFECTS);

const services = data.services.map((name) => ({ name, cells: [], worst: KINDS.length }));
const failures = data.failures;
for (const failure of failures) {
  failure.cells = failure.cells.map(([column, ...phrases]) => {
    const [kind, nodes, cause] = phrases.map((i) => data.phrases[i]);
    const service = services[column];
    const cell = { failure, service, kind, nodes, cause, mark: EFFECTS[kind][0], rank: KINDS.indexOf(kind) };
    service.cells.push(cell);
    service.worst = Math.min(service.worst, cell.rank);
    return cell;
  });
}
services.sort((a, b) => a.worst - b.worst);

const tally = (failure) => [...groupBy(failure.cells, (cell) => cell.kind)].map(([kind, cells]) => `${number(cells.length)} ${kind}`).join(", ");
const troubles = (failure) => [!failure.quorum && el("span.tag.bad", "no quorum"), !failure.settled && el("span.tag.bad", "never settles")];

function cellList(cells, nameOf) {
  const draw = (cell) => el(`button.chip.wide.${cell.mark}`, { onclick: () => showCell(cell) },
    icon(cell.mark), el("span.name", nameOf(cell)), el("span.note", cell.kind));
  return el("div.chips", paged(cells.toSorted((a, b) => a.rank - b.rank), 12, draw));
}

function aftermath(failure) {
  const left = failure.capacity?.map((c) => [`Free ${c.name}`, `${number(c.free)} of ${number(c.total)}`]) ?? [];
  return facts(["Quorum", failure.quorum ? "kept" : "lost"], ["Fenced", failure.fenced?.join(", ")], ["Settles", !failure.settled && "never"], ...left);
}

let chosen;

function highlight(cell) {
  chosen = cell;
  for (const node of view.querySelectorAll(".cell")) node.classList.toggle("selected", node.cell === chosen);
}

function showCell(cell) {
  const { failure, service, kind, nodes, cause } = cell;
  const others = failure.cells.filter((other) => other !== cell);
  highlight(cell);
  panel.show(`If ${failure.name}`, service.name,
    el("section.why",
      el("p.verdict", `${service.name} ${EFFECTS[kind][1]} because ${cause || failure.name}.`),
      el("p.note", nodes)),
    panel.section("The cluster afterwards", aftermath(failure)),
    others.length && panel.section("Also affected", cellList(others, (other) => other.service.name)));
}

function showFailure(failure) {
  highlight();
  panel.show("failure", `If ${failure.name}`, aftermath(failure),
    panel.section("Affected", failure.cells.length ? cellList(failure.cells, (cell) => cell.service.name) : "No service."));
}

function showService(service) {
  const spared = data.stopped?.includes(service.name) ? "It is not running even before a failure." : "No failure affects it.";
  highlight();
  panel.show("service", service.name,
    panel.section("Affected if", service.cells.length ? cellList(service.cells, (cell) => cell.failure.name) : spared));
}

panel.onclose = highlight;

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
    const words = `If ${failure.name}, ${cell.service.name} ${EFFECTS[cell.kind][1]}`;
    const node = el(`button.cell.${cell.mark}`, { "aria-label": words, title: words, onclick: () => showCell(cell) }, icon(cell.mark));
    return Object.assign(node, { cell });
  };
  return el("tr",
    el("th", { scope: "row" },
      el("button", { onclick: () => showFailure(failure) }, el("b", failure.name), troubles(failure), el("span.note", tally(failure) || "no effect"))),
    columns.map((service) => el("td", cells.has(service) && button(cells.get(service)))),
    el("td.slack"));
}

const view = el("section.view");
const limits = { failures: 40, services: 30 };

function more(name, hidden) {
  const onclick = () => {
    limits[name] += 100;
    draw();
    view.querySelector(".more")?.focus({ preventScroll: true });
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
  const [rows, all] = matching();
  if (!rows.length && !all.length) return fill(view, search.text && nothingFound());
  const columns = all.slice(0, limits.services);
  const kinds = new Set(failures.flatMap((failure) => failure.cells.map((cell) => cell.kind)));
  const heading = (service) => el("th", { scope: "col" }, el("button", { title: service.name, onclick: () => showService(service) }, service.name));
  fill(view,
    el("p.legend",
      el("span.lead", "The worst failure comes first. Select a cell for its cause.",
        columns.length < all.length && ` These are ${columns.length} of ${count(all.length, "service")}: search for others, or select a failure.`),
      KINDS.filter((kind) => kinds.has(kind)).map((kind) => el("span", el(`span.key.${EFFECTS[kind][0]}`, icon(EFFECTS[kind][0])), kind))),
    el(`div.matrix.${columns.reduce((width, s) => width + Math.max(s.name.length, 4) + 2, 0) < 100 ? "few" : ""}`,
      el("table", { onkeydown },
        el("thead", el("tr", el("td"), columns.map(heading), el("td.slack"))),
        el("tbody", rows.slice(0, limits.failures).map((failure) => row(failure, columns))))),
    el("div.chips", more("failures", rows.length - limits.failures), more("services", all.length - limits.services)));
  highlight(chosen);
}

document.body.append(masthead("Search failures and services", draw), el("main", answer(), view), panel.node);
draw();
