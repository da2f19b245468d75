// The page of a story: links in what is written out, and a tab for each view.

for (const line of all(".details [data-resource]")) {
  if (resources.has(line.dataset.resource)) line.lastChild.append(" ", resourceLink(line.dataset.resource, "Details"));
}
for (const line of all(".finding [data-resource]")) {
  if (resources.has(line.dataset.resource)) line.append(" · ", resourceLink(line.dataset.resource));
}
for (const name of all(".written [data-resource]")) fill(name, resourceLink(name.dataset.resource));
for (const name of all(".written [data-node]")) fill(name, nodeLink(name.dataset.node));

// The answer stays as it is, whatever is searched for.
sifter(all(".causes li"), 4, "causes", () => true);
const siftFindings = sifter(all(".finding"), 3, "findings");

// A row is found by its words, or by the agent, description or group of its resource.
function isFound(row) {
  const resource = resources.get(row.querySelector("[data-resource]")?.dataset.resource);
  return search.finds(row.textContent) || wanted(resource);
}

const outcome = writtenView("outcome", "Outcome", [
  [".pending li", 10, "changes"], [".outage", 8, "outages"], [".changes tbody tr", 20, "resources"],
  [".wishes li", 10, "changes"], [".nodes tbody tr", 10, "nodes"],
], isFound);
const eventful = outcome.node.querySelector(".changes, .split, .pending");
const views = tabsOf([outcome, placement, constraints, transition], eventful ? outcome : placement);

function onsearch() {
  const matches = siftFindings();
  document.querySelector(".findings")?.classList.toggle("folded", !matches);
  views.draw();
}

// A whole name comes before a part of one, and that before an agent or a description.
function openBestMatch() {
  const resource = (found) => found && { resource: found };
  const node = (found) => found && { node: found };
  const best = resource(resources.get(search.text)) ?? node(nodes.get(search.text)) ??
    resource(data.resources.find((r) => search.finds(r.id))) ?? node(data.nodes.find((n) => search.finds(n.name))) ??
    resource(data.resources.find(named));
  if (best) select(best);
}

addSearch("Search resources and nodes", onsearch, openBestMatch);
document.body.append(
  panel.node,
  el("svg.definitions", { "aria-hidden": "true" },
    [["arrow", "M0 0 8 4 0 8z"], ["arrow-lit", "M0 0 8 4 0 8z"], ["arrow-strong", "M0 0 8 4 0 8z"], ["bar", "M5.5-2H8v12H5.5z"]].map(([id, d]) =>
      el("marker", { id, refX: 7.5, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" }, el("path", { d })))));
views.start();
