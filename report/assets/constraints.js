// Constraints: a figure for each connected part of the graph, laid out by dagre.

const constraints = (() => {
  const { boxes, arrows } = data.diagram;
  // A figure beyond these is a tangle, and slow to lay out.
  const MAX_BOXES = 24;
  const MAX_ARROWS = 80;
  const MAX_ROWS = 8;
  const opened = new Set();

  const other = (arrow, box) => boxes[arrow.from === box.index ? arrow.to : arrow.from];
  const labels = (arrow) => [...new Set(arrow.terms.map((t) => t.label))];
  // The strongest comes first.
  const FORCES = { excludes: "keeps away from", needs: "needs", "needs-one": "needs one of", follows: "only waits for", prefers: "prefers" };
  const force = (arrow) => Object.keys(FORCES).find((f) => arrow.terms.some((t) => t.force === f));
  const contents = (box) => box.tops.flatMap((id) => within(resources.get(id)));
  const found = (box) => search.finds(box.id) || contents(box).some(wanted);
  const worst = (box) => (box.worst ??= gravest(contents(box)) ?? {});
  const lit = (box, related) => related && box.leaves.some((leaf) => related.own.has(leaf) || related.needs.has(leaf) || related.neededBy.has(leaf));

  function reachable(start, admits) {
    const seen = new Set(start);
    for (const box of seen) for (const arrow of box.arrows) if (admits(other(arrow, box))) seen.add(other(arrow, box));
    return [...seen];
  }

  // The connected parts, with those where something happens first.
  function connectedParts() {
    const placed = new Set();
    const parts = [];
    for (const box of boxes) {
      if (placed.has(box) || !(box.arrows.length || box.chained)) continue;
      const members = reachable([box], () => true).sort((a, b) => a.index - b.index);
      members.forEach((each) => placed.add(each));
      const centre = members.reduce((a, b) => (gravity(worst(b)) < gravity(worst(a)) ? b : a));
      parts.push({ members, centre });
    }
    return parts.sort((a, b) => gravity(worst(a.centre)) - gravity(worst(b.centre)));
  }

  // fold lets one box stand for all that have the same constraints and the same fate.
  function fold(members, keep) {
    const likeness = (box) => JSON.stringify([markOf(worst(box)), box.arrows.map((a) => [a.from === box.index, other(a, box).index, labels(a)])]);
    const twins = new Map();
    for (const group of groupBy(members, (box) => (keep(box) ? box : likeness(box))).values()) {
      if (group.length >= 4 && members.length > 12) twins.set(group[0], group.length - 1);
      else for (const box of group) twins.set(box, 0);
    }
    return twins;
  }

  // choose takes the boxes nearest the centre that fit, and prefers what is lit.
  function choose(centre, twins, related) {
    const nearest = reachable(reachable([centre], (box) => twins.has(box) && lit(box, related)), (box) => twins.has(box));
    const chosen = new Set();
    let drawn = 0;
    for (const box of nearest) {
      drawn += box.arrows.filter((a) => chosen.has(other(a, box))).length;
      if (chosen.size === MAX_BOXES || drawn > MAX_ARROWS) break;
      chosen.add(box);
    }
    return [...chosen].sort((a, b) => a.index - b.index);
  }

  function row(id, leaves, kind) {
    const mark = markOf(gravest(resources.has(id) ? within(resources.get(id)) : []) ?? { mark: "down" });
    const { label } = MARKS.get(mark);
    const node = el(`button.row.${kind === undefined ? "" : "head"}.${search.text && search.finds(id) ? "found" : ""}`,
      { "data-key": `box ${id}`, title: label, onclick: () => selectResource(id) },
      icon(mark), el("span.name", id),
      kind !== undefined && el("span.kind", [kind, mark !== "steady" && label].filter(Boolean).join(" · ")));
    return Object.assign(node, { leaves });
  }

  function boxElement(box, twins, related) {
    const members = box.members ?? [];
    const limit = opened.has(box) || members.length === MAX_ROWS + 1 ? Infinity : MAX_ROWS;
    const onclick = () => {
      opened.add(box);
      views.draw();
    };
    const shown = members.filter((id, i) => i < limit || (search.text && search.finds(id)) || (related?.own.size === 1 && related.own.has(id)));
    const kind = twins ? `and ${number(twins)} more like it` : box.kind;
    const node = el(`div.box.${twins ? "stack" : ""}`,
      el("span.relation"),
      box.id ? row(box.id, box.leaves, kind) : el("div.row.head", el("span.name", `Chain of ${number(members.length)}`), el("span.kind", kind)),
      shown.map((id) => row(id, [id])),
      shown.length < members.length && el("button.kind.rest", { onclick }, `and ${number(members.length - shown.length)} more`));
    return Object.assign(node, { box });
  }

  function layOut(rankdir, drawn, edges) {
    const graph = new dagre.graphlib.Graph();
    graph.setGraph({ rankdir, nodesep: 26, edgesep: 16, ranksep: rankdir === "LR" ? 44 : 40, marginx: 16, marginy: 20 });
    const size = (node) => ({ width: node.offsetWidth + 1, height: node.offsetHeight });
    for (const node of drawn) graph.setNode(`${node.box.index}`, size(node));
    for (const { arrow, label } of edges) graph.setEdge(`${arrow.from}`, `${arrow.to}`, { ...size(label), labelpos: "c" });
    dagre.layout(graph);
    return graph;
  }

  // curve rounds the corners of a polyline.
  function curve(points) {
    const at = (p) => `${p.x.toFixed(1)} ${p.y.toFixed(1)}`;
    const between = (p, q) => ({ x: (p.x + q.x) / 2, y: (p.y + q.y) / 2 });
    const bends = points.slice(1, -1).map((p, i) => `L${at(between(points[i], p))}Q${at(p)} ${at(between(p, points[i + 2]))}`);
    return `M${at(points[0])}${bends.join("")}L${at(points.at(-1))}`;
  }

  // arrange needs the elements in the document, to measure them.
  function arrange(canvas, drawn, edges, room) {
    let graph = layOut("LR", drawn, edges);
    if (graph.graph().width > room) {
      const upright = layOut("TB", drawn, edges);
      if (upright.graph().width < graph.graph().width) graph = upright;
    }
    const put = (node, { x, y, width, height }) => Object.assign(node.style, { left: px(Math.round(x - width / 2)), top: px(Math.round(y - height / 2)) });
    for (const node of drawn) put(node, graph.node(`${node.box.index}`));
    for (const { arrow, label, line } of edges) {
      const edge = graph.edge(`${arrow.from}`, `${arrow.to}`);
      put(label, edge);
      line.setAttribute("d", curve(edge.points));
    }
    Object.assign(canvas.style, { width: px(graph.graph().width), height: px(graph.graph().height) });
  }

  function figure({ members, centre }, view) {
    const related = dependencies(selection.resource);
    const matches = search.text ? members.filter(found).slice(0, 8) : [];
    const focus = members.includes(related?.box) ? related.box : matches[0];
    const twins = fold(members, (box) => box === focus || matches.includes(box));
    centre = focus ?? (twins.has(centre) ? centre : twins.keys().next().value);
    const chosen = new Set(choose(centre, twins, related ?? dependencies(resources.get(centre.tops[0]))));

    const drawn = [...chosen].map((box) => boxElement(box, twins.get(box), related));
    const edges = [...chosen].flatMap((box) => box.arrows.filter((a) => a.from === box.index && !a.inner && chosen.has(boxes[a.to]))).map((arrow) => ({
      arrow,
      line: Object.assign(el(`path.edge.${force(arrow)}`), { arrow }),
      label: Object.assign(el("span.label", { title: arrow.terms.map((t) => t.constraint).join(", ") }, labels(arrow).join("\n")), { arrow }),
    }));
    const canvas = el("div.canvas", el("svg.lines", { "aria-hidden": "true" }, edges.map((e) => e.line)), edges.map((e) => e.label), drawn);
    const partial = chosen.size < twins.size;
    const node = el(`figure.${partial ? "partial" : ""}`,
      partial && el("figcaption", `The ${chosen.size} nearest to ${centre.tops[0]}, of ${number(members.length)} that are connected. Select or search for another to look around it.`),
      canvas);
    view.append(node);
    arrange(canvas, drawn, edges, Math.min(view.clientWidth, panel.roomBeside()) - 2);
    light(node, related);
    return node;
  }

  function light(root, related) {
    const role = (leaves) => ["own", "needs", "neededBy", "near"].find((set) => leaves.some((leaf) => related[set].has(leaf))) ?? "apart";
    for (const node of root.querySelectorAll(".box, button.row")) {
      node.dataset.role = related ? role(node.leaves ?? node.box.leaves) : "";
    }
    const name = related && selection.resource.id;
    for (const node of root.querySelectorAll(".relation")) {
      node.textContent = { own: "selected", needs: `needed by ${name}`, neededBy: `needs ${name}` }[node.parentNode.dataset.role] ?? "";
    }
    for (const node of root.querySelectorAll(".canvas .edge, .label")) {
      node.dataset.role = related ? (related.arrows.has(node.arrow) ? "lit" : "apart") : "";
    }
  }

  const sample = (force, text) => el("span", el("svg.sample", { "aria-hidden": "true" }, el(`path.edge.${force}`, { d: "M1 7H29" })), text);
  let parts;

  function draw(view) {
    parts ??= connectedParts();
    const shown = parts.filter((part) => part.members.some(found));
    const selected = dependencies(selection.resource)?.box;
    const place = shown.findIndex((part) => part.members.includes(selected));
    if (place >= 10) shown.unshift(...shown.splice(place, 1));
    const loose = boxes.filter((box) => !box.arrows.length && !box.chained && found(box));
    if (!shown.length && !loose.length) return search.text ? nothingFound() : empty("The cluster has no resources.");
    const chip = (box) => el("button.chip.steady", { "data-key": `box ${box.id}`, onclick: () => selectResource(box.id) }, box.id);
    return [
      shown.length && el("p.legend",
        el("span.lead", "Arrows point to what a resource depends on. Select one to light up its chain."),
        Object.entries(FORCES).filter(([name]) => arrows.some((arrow) => force(arrow) === name)).map(([name, words]) => sample(name, words))),
      el("div.figures", paged(shown, 10, (part) => figure(part, view), "graphs")),
      loose.length && el("section.idle", el("h3", "No colocation or ordering"), el("div.chips", paged(loose, 24, chip))),
    ];
  }

  // highlight reports true if the selection needs the view to be drawn again.
  function highlight(view) {
    const related = dependencies(selection.resource);
    light(view, related);
    if (!related) for (const node of view.querySelectorAll("figure")) node.scrollLeft ||= (node.scrollWidth - node.clientWidth) / 2;
    if (!related || !(related.box.arrows.length || related.box.chained)) return false;
    const node = view.querySelector('.box[data-role="own"]');
    return !node?.querySelector('.row[data-role="own"]:not(.head), .head:last-child') || node.matches(".stack, .partial *");
  }

  const { size } = new Set(arrows.flatMap((arrow) => arrow.terms.map((t) => t.constraint)));
  return { id: "constraints", title: "Constraints", size, draw, highlight };
})();
