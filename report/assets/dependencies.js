// Who depends on whom, among services. What each resource needs directly is given; this
// only follows that from link to link.

const dependencies = (() => {
  const { boxes, arrows } = data.diagram;
  // A box without an ID is a chain, whose members are top-level resources.
  boxes.forEach((box, index) => Object.assign(box, { index, tops: box.id ? [box.id] : box.members, leaves: box.members ?? [box.id], arrows: [] }));
  const boxNamed = new Map(boxes.flatMap((box) => box.tops.map((id) => [id, box])));
  for (const arrow of arrows) for (const box of new Set([boxes[arrow.from], boxes[arrow.to]])) box.arrows.push(arrow);

  const leavesOf = (id) => (resources.has(id) ? within(resources.get(id)).map((r) => r.id) : []);

  // A link joins the ends of one need. It is crossed once, however many leaves it has. A
  // choice is no link, since the resource can do without each.
  const up = new Map();
  const down = new Map();
  const add = (map, key, value) => (map.get(key) ?? map.set(key, []).get(key)).push(value);
  for (const r of data.resources) {
    for (const need of (r.needs ?? []).filter((each) => each.any_of.length === 1)) {
      const [from, to] = [leavesOf(r.id), leavesOf(need.any_of[0])];
      for (const leaf of from) add(up, leaf, to);
      for (const leaf of to) add(down, leaf, from);
    }
  }

  function follow(own, links) {
    const reached = new Set(own);
    const crossed = new Set();
    for (const leaf of reached) {
      for (const leaves of links.get(leaf) ?? []) {
        if (!crossed.has(leaves)) leaves.forEach((next) => reached.add(next));
        crossed.add(leaves);
      }
    }
    for (const leaf of own) reached.delete(leaf);
    return reached;
  }

  const ends = (arrow, term) => [[term.from_member, arrow.from], [term.to_member, arrow.to]].map(([member, i]) => (member ? [member] : boxes[i].leaves));

  // light finds the arrows along the needs, and those that join a resource to its neighbours.
  function light({ own, needs, neededBy }) {
    const lit = { arrows: new Set(), near: new Set() };
    const has = (leaves, ...sets) => leaves.some((leaf) => sets.some((set) => set.has(leaf)));
    for (const arrow of arrows) {
      for (const term of arrow.terms) {
        const [from, to] = ends(arrow, term);
        const direct = has(from, own) || has(to, own);
        if (direct) [...from, ...to].forEach((leaf) => lit.near.add(leaf));
        if (direct || (term.force === "needs" && (has(from, needs) || has(to, neededBy)))) lit.arrows.add(arrow);
      }
    }
    return lit;
  }

  // The result tells what a resource needs and what needs it, or is nothing for an orphan.
  const known = new Map();
  return function of(resource) {
    const box = resource && boxNamed.get(lineage(resource).at(-1).id);
    if (box && !known.has(resource)) {
      const own = new Set(leavesOf(resource.id));
      const found = { box, own, needs: follow(own, up), neededBy: follow(own, down) };
      known.set(resource, { ...found, ...light(found) });
    }
    return known.get(resource);
  };
})();
