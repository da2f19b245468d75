// Placement: a card for each node, with what ran there before and what runs there after.

const placement = (() => {
  const occupants = (when) => groupBy(services.flatMap((r) => (r[when] ?? []).map((place) => ({ r, place }))), (o) => o.place.node);
  const before = occupants("before");
  const after = occupants("after");
  const placeOn = (places, node) => places?.find((p) => p.node === node);
  const without = (places = [], others) => places.filter((p) => !placeOn(others, p.node));
  const serving = (r) => r.after?.filter((p) => !p.in_doubt);
  const still = services.every((r) => r.mark === "steady" || (r.mark === "down" && !r.before));

  // An instance that stays is marked where it ends up; one that leaves, at both ends.
  function departure({ r, place }) {
    if (placeOn(serving(r), place.node) || (place.in_doubt && placeOn(r.after, place.node))) return [];
    const successors = place.promoted ? (serving(r) ?? []).filter((p) => p.promoted && !placeOn(r.before, p.node)?.promoted) : [];
    const reached = successors.length ? successors : without(serving(r), r.before);
    if (reached.length) return [r.mark === "migrated" ? r.mark : "moved", `to ${nodeNames(reached)}`];
    return serving(r)?.length ? ["reduced", "stopped"] : [r.mark, labelOf(r)];
  }

  function arrival({ r, place }) {
    const was = placeOn(r.before, place.node);
    const left = without(r.before, serving(r));
    if (place.in_doubt) return ["warning", "in doubt"];
    if (MARKS.get(r.mark).alarming) return [r.mark, labelOf(r)];
    if (!was && left.length) return [r.mark === "migrated" ? r.mark : "moved", `from ${nodeNames(left)}`];
    if (!was) return ["started", "started"];
    if (place.promoted !== was.promoted) return place.promoted ? ["promoted", "promoted"] : ["demoted", "demoted"];
    if (place.again) return ["restarted", "restarted"];
    return r.mark === "reloaded" ? [r.mark, labelOf(r)] : [];
  }

  function chip(r, mark, note, place) {
    return el(`button.chip.${mark ?? "steady"}`,
      { "data-resource": r.id, "data-key": [r.id, place?.node, note].join(" "), onclick: () => select({ resource: r }) },
      mark && icon(mark),
      el("span.name", r.id),
      place?.promoted && mark !== "promoted" && el("span.tag", "promoted"),
      place?.in_doubt && mark !== "warning" && el("span.tag.bad", "in doubt"),
      place && r.unmanaged && el("span.tag", "unmanaged"),
      note && el("span.note", note));
  }

  function band(title, list, describe, roomy) {
    const described = list.map((o) => [o, ...describe(o)]);
    const marked = described.filter(([, mark]) => mark).sort(([a], [b]) => gravity(a.r) - gravity(b.r));
    const quiet = described.filter(([, mark]) => !mark);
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

  function idle() {
    const stopped = services.filter((r) => !serving(r)?.length && wanted(r)).sort((a, b) => gravity(a) - gravity(b));
    const draw = (r) => chip(r, r.mark, r.before && `was on ${nodeNames(r.before)}`);
    return stopped.length > 0 && el("section.idle", el("h3", still ? "Not running" : "Not running afterwards"), el("div.chips", paged(stopped, 12, draw)));
  }

  const residents = (node) => [before.get(node.name) ?? [], after.get(node.name) ?? []].flat();
  const stirred = (node) => before.get(node.name)?.some((o) => departure(o).length) || after.get(node.name)?.some((o) => arrival(o).length);
  const stir = (node) => (node.stir ??= node.before !== node.after ? 2 : stirred(node) ? 1 : 0);

  function draw() {
    const shown = data.nodes.filter((n) => search.finds(n.name) || residents(n).some((o) => wanted(o.r)));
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
  const mark = { online: "steady", fenced: "fenced", unclean: "warning", offline: "down", recovered: "restarted", "left to chance": "left-to-chance" }[after] ?? "note";
  return el(`span.state.${mark}`, before !== after && el("span.was", `${before} →`), icon(mark), after);
}
