// What the panel says of a resource, a node or an action.

const phrase = (i) => data.phrases[i];

const INFINITY = 1e6;
function score(n, signed) {
  const size = Math.abs(n) >= INFINITY ? "INFINITY" : number(Math.abs(n));
  return `${n < 0 ? "−" : signed && n > 0 ? "+" : ""}${size}`;
}

function reasons(list) {
  return list?.length && el("ul.reasons", list.map((r) =>
    el(`li.${r.aside ? "aside" : ""}`, phrase(r.text), r.detail && el("p.note", phrase(r.detail)), reasons(r.because))));
}

const explanation = (why) => why && el("section.why", el("p.verdict", phrase(why.text)), reasons(why.because));

const someOf = (names) => (names.length > 3 ? count(names.length, "node") : names.join(", "));

// Nodes on which a score comes about in the same way share a row.
function scoreTable(rows, chosen) {
  const largest = rows.reduce((most, row) => (Math.abs(row.total) < INFINITY ? Math.max(most, Math.abs(row.total)) : most), 1);
  const draw = (row, i) => {
    const names = row.nodes.map((n) => data.nodes[n].name);
    const here = names.filter((name) => chosen.includes(name));
    const everywhere = here.length === names.length;
    const bannedLater = row.total > -INFINITY && row.later?.some(([, amount]) => amount <= -INFINITY);
    const share = Math.abs(row.total) >= INFINITY ? 100 : (75 * Math.abs(row.total)) / largest;
    const lines = (parts, prefix) => parts?.map(([text, amount]) => el("tr", el("td", prefix, phrase(text)), el("td.amount", score(amount, true))));
    return el(`details.score.${row.total < 0 ? "against" : ""}`, { open: rows.length <= 5 || i < 3 ? "" : false },
      el("summary",
        el("span.name", someOf(here.length && !everywhere ? here : names), here.length && el("span.tag", "runs here"),
          here.length && !everywhere && ` and ${count(names.length - here.length, "other")}`),
        !bannedLater && el("span.bar", el("i", { style: { width: `${share}%` } })),
        el("span.amount", score(row.total), bannedLater && ` → ${score(-INFINITY)}`)),
      el("table", lines(row.parts) ?? (!row.later && el("tr", el("td", "nothing for or against"))), lines(row.later, el("b", "Then "))),
      (names.length > 3 || (here.length && !everywhere)) && el("p.note", `The same on ${names.join(", ")}`));
  };
  return paged(rows, 10, draw);
}

function places(list) {
  if (!list) return "not running";
  if (list.length > 6) return [nodeNames(list), list.some((p) => p.promoted) && ["; promoted on ", nodeNames(list.filter((p) => p.promoted))]];
  return list.map((p, i) => [i > 0 && ", ", nodeLink(p.node), p.promoted && el("span.tag", "promoted"), p.in_doubt && el("span.tag.bad", "in doubt")]);
}

function resourceChips(ids) {
  const draw = (id) => el("button.chip.steady", { onclick: () => selectResource(id) }, id);
  return el("div.chips", paged([...ids], 12, draw));
}

function memberList(list) {
  const draw = (r) => el(`button.chip.wide.${markOf(r)}`, { onclick: () => select({ resource: r }) },
    icon(markOf(r)), el("span.name", r.id), el("span.note", r.after ? nodeNames(r.after) : labelOf(r)));
  return el("div.chips", paged(list.length > 9 ? list.toSorted((a, b) => gravity(a) - gravity(b)) : list, 8, draw));
}

function constraintList({ box, own }) {
  const concerns = (index, member) => index === box.index && (!member || own.has(member));
  const terms = box.arrows.flatMap((arrow) =>
    arrow.terms.filter((t) => concerns(arrow.from, t.from_member) || concerns(arrow.to, t.to_member)));
  const draw = (t) => el("p.term", el("span", t.sentence), el("code", t.constraint));
  return terms.length && panel.section("Colocations and orderings", paged(terms, 8, draw));
}

// needList tells what a resource, and any group or clone that it is in, needs directly.
function needList(r) {
  const needs = lineage(r).flatMap((owner) => owner.needs ?? []);
  const draw = (alike) => {
    const ids = alike[0].any_of;
    const names = ids.map((id, i) => [i > 0 && (i === ids.length - 1 ? " and " : ", "), resourceLink(id)]);
    return el("p.term.need", el("span", ids.length > 1 && "one of ", names), el("span.note", alike.map((need) => phrase(need.text)).join("; ")));
  };
  return needs.length && panel.section("Needs", paged([...groupBy(needs, (need) => need.any_of.join(" ")).values()], 8, draw));
}

function showResource(r) {
  const related = dependencies(r);
  const { scores, promotion } = r.why;
  const runsOn = within(r).flatMap((each) => each.after ?? []).filter((p) => !p.in_doubt).map((p) => p.node);
  panel.show(r.kind, r.id,
    r.description && el("p.description", r.description),
    (r.service || r.parent) && facts(
      ["Before", r.service && places(r.before)], ["After", r.service && places(r.after)], ["Outage", r.outage],
      ["Part of", r.parent && resourceLink(r.parent)]),
    explanation(r.why),
    explanation(promotion),
    !r.service && panel.section("Made of", memberList(within(r))),
    scores && panel.section("Score on each node", scoreTable(scores, runsOn)),
    r.why.abridged && el("p.note", "This cluster is too large for the page to hold every reason and score. For these, use ", el("code", "pacesim why"), "."),
    needList(r),
    related?.needs.size && panel.section("Cannot do without", resourceChips(related.needs)),
    related?.neededBy.size && panel.section("Needed by", resourceChips(related.neededBy)),
    related && constraintList(related));
}

function showNode(node) {
  const residents = services.filter((r) => r.after?.some((p) => p.node === node.name));
  panel.show(`${node.kind} node`, node.name,
    facts(["Before", node.before], ["After", node.after]),
    explanation(node.why),
    residents.length && panel.section("Runs afterwards", memberList(residents)));
}

// unplanned returns what a blocked action waits for, of which the transition has no action at all.
function unplanned(a, planned) {
  if (a.fate !== "blocked") return [];
  const isDone = (id, verb) => within(resources.get(id)).every((r) => r.after?.some((p) => !p.in_doubt && (verb === "start" || p.promoted)));
  const isPlanned = (id) => planned.some((other) => other.fate && lineage(resources.get(other.owner)).some((r) => r.id === id));
  const unmet = lineage(resources.get(a.owner)).flatMap((r) => r.needs ?? [])
    .filter((need) => need.before === a.verb && !need.any_of.some((id) => isDone(id, need.awaits)));
  return unmet.flatMap((need) => need.any_of.filter((id) => !isPlanned(id)).map((id) =>
    el("button.chip.wide.steady", { onclick: () => selectResource(id) },
      el("span.name", `${need.awaits} ${id}`), el("span.note", need.any_of.length > 1 ? "or another; not planned" : "not planned"))));
}

function showAction(a) {
  const draw = (other) => el("button.chip.wide.steady", { onclick: () => select({ action: other }) },
    el("span.name", `${other.verb} ${subjectOf(other)}`), el("span.note", other.fate ?? other.node));
  const [awaited, heldUp] = ["after", "before"].map((side) => transition.neighbours(a, side));
  const missing = unplanned(a, awaited);
  panel.show(a.class === "pseudo" ? "pseudo-action" : "action", `${a.verb} ${subjectOf(a)}`,
    facts(
      ["Resource", a.resource && resourceLink(a.owner, a.resource)], ["Node", a.node && nodeLink(a.node)],
      ["Expected", a.takes && [a.takes, el("span.tag", "critical path")]], ["Timeout", a.timeout && duration(a.timeout)],
      ["Every", a.interval && duration(a.interval)], ["Outcome", a.fate], ["Due to", a.reason]),
    explanation((resources.get(a.owner) ?? (a.count ? undefined : nodes.get(a.node)))?.why),
    missing.length + awaited.length && panel.section("Waits for", el("div.chips.awaited", missing, paged(awaited, 8, draw))),
    heldUp.length && panel.section("Holds up", el("div.chips", paged(heldUp, 8, draw))));
}
