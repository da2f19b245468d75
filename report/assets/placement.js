// Placement: a card for each node, with what ran there before and what runs there after.

const placement = (() => {
  const occupants = (when) => groupBy(primitives.flatMap((r) => (r[when] ?? []).map((place) => ({ r, place }))), (o) => o.place.node);
  const before = occupants("before");
  const after = occupants("after");
  const isOn = (places, node) => places?.some((p) => p.node === node);
  const changed = (r) => r.mark && r.mark !== "down";
  const still = !primitives.some(changed);

  // A resource that stays is marked where it ends up; one that leaves, at both ends.
  function departure({ r, place }) {
    if (isOn(r.after, place.node)) return [];
    return r.after ? ["moved", `to ${nodeNames(r.after)}`] : ["stopped", "stops"];
  }

  function arrival({ r, place }) {
    if (r.before && !isOn(r.before, place.node)) return [r.mark ?? "moved", `from ${nodeNames(r.before)}`];
    return r.mark ? [r.mark, MARKS[r.mark]] : [];
  }

  function chip(r, mark, note, place) {
    return el(`button.chip.${mark ?? "steady"}`,
      { "data-resource": r.id, "data-key": [r.id, place?.node, note].join(" "), onclick: () => select({ resource: r }) },
      mark && icon(mark),
      el("span.name", r.unique && place ? r.id : nameOf(r)),
      place?.promoted && mark !== "promoted" && el("span.tag", "promoted"),
      place?.failed && el("span.tag.bad", "failed"),
      place && r.unmanaged && el("span.tag", "unmanaged"),
      note && el("span.note", mark === "promoted" && note !== "promoted" ? `promoted, ${note}` : note));
  }

  function band(title, list, describe, roomy) {
    const described = list.map((o) => [o, ...describe(o)]);
    const marked = described.filter(([o]) => changed(o.r)).sort(([a], [b]) => gravity(a.r) - gravity(b.r));
    const quiet = described.filter(([o]) => !changed(o.r));
    const draw = ([o, mark, note]) => chip(o.r, mark, note, o.place);
    const folded = !roomy && quiet.length > 4;
    return el("div.band",
      el("h4", title, el("span", list.length ? number(list.length) : "nothing")),
      el("div.chips", paged(marked, roomy ? 12 : 5, draw), paged(quiet, folded ? 0 : 16, draw, "unchanged")));
  }

  function meter({ name, total, before, after }) {
    const share = (used) => `${total > 0 ? Math.min(100, Math.max(0, (100 * used) / total)) : used > 0 ? 100 : 0}%`;
    const words = `${name}: ${number(before)} before, ${number(after)} after, of ${number(total)}`;
    return el(`div.meter.${after > total ? "over" : ""}`, { role: "img", "aria-label": words, title: words },
      el("span.what", name),
      el("span.bar", el("i.after", { style: { width: share(after) } }), before !== after && el("i.before", { style: { left: share(before) } })),
      el("span.figures", before !== after && `${number(before)} → `, el("b", number(after)), ` of ${number(total)}`, after > total && icon("warning")));
  }

  function card(node, roomy) {
    const shown = (list = []) => (search.finds(node.name) ? list : list.filter((o) => wanted(o.r)));
    return el(`article.card.${node.after === "online" ? "" : "out"}`,
      el("header", el("h3", nodeLink(node.name)), node.kind !== "cluster" && el("span.tag", node.kind), nodeState(node)),
      !still && band("Before", shown(before.get(node.name)), departure, roomy),
      band(still ? "Before and after" : "After", shown(after.get(node.name)), arrival, roomy),
      el("div.meters", node.capacity?.map(meter)));
  }

  // The idle instances of a clone share a chip.
  function idle() {
    const groups = [...groupBy(primitives.filter((r) => !r.after && wanted(r)), nameOf).values()];
    const partly = (group) => group.length < instances.get(nameOf(group[0])).length;
    groups.sort((a, b) => partly(a) - partly(b) || gravity(gravest(a)) - gravity(gravest(b)));
    const draw = (group) => {
      const r = gravest(group);
      const all = instances.get(nameOf(r)).length;
      const note = partly(group) ? `${group.length} of ${all} instances` : r.before && all === 1 ? `was on ${nodeNames(r.before)}` : "";
      return chip(r, partly(group) ? "down" : r.mark, note);
    };
    return groups.length > 0 && el("section.idle", el("h3", still ? "Not running" : "Not running afterwards"), el("div.chips", paged(groups, 12, draw)));
  }

  const all = (node) => [before.get(node.name) ?? [], after.get(node.name) ?? []].flat();
  const stir = (node) => (node.before !== node.after ? 2 : all(node).some((o) => changed(o.r)) ? 1 : 0);

  function draw() {
    const shown = data.nodes.filter((n) => search.finds(n.name) || all(n).some((o) => wanted(o.r)));
    const hosts = shown.filter((n) => n.kind !== "guest");
    const roomy = hosts.length <= 8;
    const guests = shown.filter((n) => n.kind === "guest");
    const cards = (list) => {
      if (list.length > 8) list.sort((a, b) => stir(b) - stir(a));
      return list.length && el(`div.cards.${still ? "still" : ""}`, paged(list, 36, (node) => card(node, roomy), "nodes"));
    };
    const stoppedOnes = idle();
    if (!shown.length && !stoppedOnes) return search.text ? nothingFound() : empty("The cluster has no nodes.");
    return [stoppedOnes, cards(hosts), cards(guests)];
  }

  function highlight(view) {
    for (const chip of view.querySelectorAll(".chip")) {
      chip.classList.toggle("selected", lineage(resources.get(chip.dataset.resource)).includes(selection.resource));
    }
  }

  return { id: "placement", title: "Placement", draw, highlight };
})();

function nodeState({ before, after }) {
  const mark = { online: "steady", fenced: "fenced", unclean: "warning", offline: "down", recovered: "restarted" }[after] ?? "note";
  return el(`span.state.${mark}`, before !== after && el("span.was", `${before} →`), icon(mark), after);
}
