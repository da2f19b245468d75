// Who depends on whom, among primitives: a constraint on a group binds all of
// its members, and each member needs the one before it.

const dependencies = (() => {
  const { boxes, arrows } = data.diagram;
  // A box without an ID is a chain, whose members are top-level resources.
  boxes.forEach((box, index) => Object.assign(box, { index, tops: box.id ? [box.id] : box.members, leaves: box.members ?? [box.id], arrows: [] }));
  const boxNamed = new Map(boxes.flatMap((box) => box.tops.map((id) => [id, box])));

  // A link joins the ends of one term. It is crossed once, however many leaves it has.
  const up = new Map();
  const down = new Map();
  const add = (map, key, value) => (map.get(key) ?? map.set(key, []).get(key)).push(value);
  function link(from, to, force, arrow) {
    const [upward, downward] = [{ leaves: to, force, arrow }, { leaves: from, force, arrow }];
    for (const leaf of from) add(up, leaf, upward);
    for (const leaf of to) add(down, leaf, downward);
  }
  for (const box of boxes) {
    if (box.chained) box.leaves.slice(1).forEach((leaf, i) => link([leaf], [box.leaves[i]], "needs"));
  }
  for (const arrow of arrows) {
    const [from, to] = [boxes[arrow.from], boxes[arrow.to]];
    for (const box of new Set([from, to])) box.arrows.push(arrow);
    for (const t of arrow.terms) link(t.from_member ? [t.from_member] : from.leaves, t.to_member ? [t.to_member] : to.leaves, t.force, arrow);
  }

  // follow collects all that hangs on needs. Other constraints reach only neighbours.
  function follow(own, links, found) {
    const reached = new Set(own);
    const crossed = new Set();
    for (const leaf of reached) {
      for (const link of links.get(leaf) ?? []) {
        const binds = link.force === "needs";
        if (crossed.has(link) || (!binds && !own.has(leaf))) continue;
        crossed.add(link);
        found.arrows.add(link.arrow);
        for (const next of link.leaves) (binds ? reached : found.near).add(next);
      }
    }
    for (const leaf of own) reached.delete(leaf);
    return reached;
  }

  // of tells what a resource needs and what needs it, or nothing for an orphan.
  return function of(resource) {
    const box = resource && boxNamed.get(lineage(resource).at(-1).id);
    if (!box) return undefined;
    const member = box.leaves.filter((leaf) => leaf === nameOf(resource));
    const own = new Set(member.length ? member : box.leaves);
    const found = { box, own, arrows: new Set(), near: new Set() };
    return Object.assign(found, { needs: follow(own, up, found), neededBy: follow(own, down, found) });
  };
})();
