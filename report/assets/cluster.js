// The simulated cluster, and which part of it the reader has selected.

const resources = new Map(data.resources.map((r) => [r.id, r]));
const nodes = new Map(data.nodes.map((n) => [n.name, n]));
const children = groupBy(data.resources, (r) => r.parent);
const services = data.resources.filter((r) => r.service);

const lineage = (r) => (r ? [r, ...lineage(resources.get(r.parent))] : []);
const within = (r) => (r.service ? [r] : (children.get(r.id) ?? []).flatMap(within));
const named = (r) => search.finds(r.id, r.kind, r.description);
const wanted = (r) => lineage(r).some(named);

function nodeNames(places = []) {
  const names = [...new Set(places.map((p) => p.node))];
  return names.length > 3 ? count(names.length, "node") : names.join(", ");
}

const markOf = (r) => r.mark ?? "steady";
const labelOf = (r) => MARKS.get(markOf(r)).label;
const gravity = (r) => MARKS.get(markOf(r)).gravity;
const gravest = (list) => list.reduce((a, b) => (gravity(b) < gravity(a) ? b : a), list[0]);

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

const selectResource = (id) => resources.has(id) && select({ resource: resources.get(id) });

function resourceLink(id, text = id) {
  return resources.has(id) ? el("button.link", { onclick: () => selectResource(id) }, text) : text;
}

function nodeLink(name, text = name) {
  const node = nodes.get(name);
  const onclick = () => select({ node });
  return node ? el("button.link", { "data-key": `node ${name}`, title: text !== name && name, onclick }, text) : text;
}
