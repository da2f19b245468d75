// The simulated cluster, and which part of it the reader has selected.

const resources = new Map(data.resources.map((r) => [r.id, r]));
const nodes = new Map(data.nodes.map((n) => [n.name, n]));
const children = groupBy(data.resources, (r) => r.parent);
const primitives = data.resources.filter((r) => r.primitive);

const nameOf = (r) => r.name ?? r.id;
const instances = groupBy(data.resources, nameOf);
const lineage = (r) => (r ? [r, ...lineage(resources.get(r.parent))] : []);
const within = (r) => (r.primitive ? [r] : (children.get(r.id) ?? []).flatMap(within));
const nodeNames = (places) => places?.map((p) => p.node).join(", ");
const wanted = (r) => lineage(r).some((each) => search.finds(each.id, each.kind, each.description));

// Marks, the gravest first, with the words for each.
const MARKS = {
  stopped: "stops", blocked: "blocked", down: "not running", promoted: "promoted", demoted: "demoted",
  moved: "moves", restarted: "restarts", started: "starts", reloaded: "reloads", steady: "unchanged",
};
const markOf = (r) => r.mark ?? "steady";
const gravity = (r) => Object.keys(MARKS).indexOf(markOf(r));
const gravest = (list) => list.reduce((a, b) => (gravity(b) < gravity(a) ? b : a), list[0]);

// spokesman picks the primitive whose fate stands for several. An idle instance
// does not speak for a clone or bundle that still runs.
function spokesman(list) {
  const family = (r) => (resources.get(r.parent)?.kind === "bundle" ? r.parent : nameOf(r));
  const running = new Set(list.filter((r) => r.after).map(family));
  return gravest(list.filter((r) => r.after || !running.has(family(r))));
}

// lookUp finds a resource by its ID or, among instances, by their configured one.
const lookUp = (id) => resources.get(id) ?? spokesman(instances.get(id) ?? []);

// The selection has one of resource, node and action, or is empty.
let selection = {};

function select(next) {
  selection = next;
  if (next.resource) showResource(next.resource);
  else if (next.node) showNode(next.node);
  else if (next.action) showAction(next.action);
  views.selectionChanged();
}

panel.onclose = () => select({});

const selectResource = (id) => lookUp(id) && select({ resource: lookUp(id) });

function resourceLink(id) {
  return lookUp(id) ? el("button.link", { onclick: () => selectResource(id) }, id) : id;
}

function nodeLink(name) {
  const node = nodes.get(name);
  return node ? el("button.link", { "data-key": `node ${name}`, onclick: () => select({ node }) }, name) : name;
}
