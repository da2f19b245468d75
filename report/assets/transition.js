// Transitions: for each, a lane for each node and a column for each step.

for (const [number, plan] of data.plans.entries()) {
  const at = (indexes = []) => indexes.map((i) => plan.actions[i]);
  plan.actions.forEach((a, index) => Object.assign(a, { index, key: `action ${number} ${index}`, after: at(a.after), loop: at(a.loop), before: [] }));
  for (const a of plan.actions) for (const first of [...a.after, ...a.loop]) first.before.push(a);
  plan.critical = at(plan.critical);
}

function duration(ms = 0) {
  if (ms < 60e3) return `${ms / 1000} s`;
  const s = Math.round(ms / 1000);
  const parts = [[Math.floor(s / 3600), "h"], [Math.floor(s / 60) % 60, "min"], [s % 60, "s"]];
  return parts.filter(([n]) => n).map((part) => part.join(" ")).join(" ");
}

const subjectOf = (a) => (a.count ? count(a.count, "resource") : (a.resource ?? a.node ?? ""));

const transition = (() => {
  const CARD = { height: 44, gapX: 30, gapY: 8, margin: 12 };
  const MAX_TRACKS = 6;
  const MAX_LANES = 10;
  // With more actions than this, only the critical path and the selection get arrows.
  const MAX_WIRED = 60;

  const actions = data.plans.flatMap((plan) => plan.actions);
  const onPath = new Set(data.plans.flatMap((plan) => plan.critical));
  const showing = { pseudo: false, routine: actions.filter((a) => a.class !== "pseudo").length <= 16 };
  const opened = new Set();
  let laneLimit = MAX_LANES;

  const classShown = (a) => !a.class || showing[a.class] || (a.class === "routine" && (onPath.has(a) || a.fate === "fails"));
  const found = (a) => search.finds(a.verb, a.node, a.resource) || wanted(resources.get(a.owner));

  // nearest walks through hidden actions to the visible ones on one side.
  function nearest(action, side, visible = classShown) {
    const seen = new Set(action[side]);
    for (const a of seen) if (!visible(a)) a[side].forEach((next) => seen.add(next));
    return [...seen].filter(visible).sort((a, b) => a.index - b.index);
  }

  // neighbours is nearest for the panel. What keeps an action from running is named even if it
  // is hidden, or comes later in a loop.
  function neighbours(action, side) {
    const next = (a) => (side === "after" ? [...a.after, ...a.loop] : a.before);
    const seen = new Set(next(action));
    for (const a of seen) if (!classShown(a)) next(a).forEach((each) => seen.add(each));
    const holdsUp = (a) => side === "after" && a.fate && !next(a).some((first) => first.fate);
    return [...seen].filter((a) => a !== action && (classShown(a) || holdsUp(a))).sort((a, b) => a.index - b.index);
  }

  // direct leaves out the waits that follow from other waits.
  function direct(action, visible) {
    const firsts = nearest(action, "after", visible);
    const implied = new Set(firsts.flatMap((a) => a.after));
    for (const a of implied) a.after.forEach((first) => implied.add(first));
    return firsts.filter((a) => !implied.has(a));
  }

  // assignSteps puts each visible action one column after its leader: the last that it waits for.
  function assignSteps(visible) {
    for (const a of actions) {
      Object.assign(a, { step: 0, leader: undefined, track: undefined });
      for (const first of a.after) {
        const [step, leader] = visible(first) ? [first.step + 1, first] : [first.step, first.leader];
        if (step > a.step || (step === a.step && leader && leader.node === a.node)) Object.assign(a, { step, leader });
      }
    }
  }

  // assignTracks stacks a lane's actions, each in line with its leader where it can be.
  function assignTracks(lane) {
    const limit = opened.has(lane.name) ? Infinity : MAX_TRACKS;
    const usualTrack = (a) => (a.leader?.node === a.node ? a.leader?.track : undefined) ?? actions.length;
    lane.cards = [];
    lane.rests = [];
    for (const [step, cell] of [...groupBy(lane.actions, (a) => a.step)].sort(([a], [b]) => a - b)) {
      cell.sort((a, b) => onPath.has(b) - onPath.has(a) || !b.fate - !a.fate || usualTrack(a) - usualTrack(b));
      const shown = cell.length > limit ? cell.slice(0, limit - 1) : cell;
      if (shown !== cell) lane.rests.push({ step, track: limit - 1, hidden: cell.length - shown.length });
      const taken = new Set();
      let free = 0;
      for (const a of shown) {
        const usual = usualTrack(a);
        while (taken.has(free)) free++;
        a.track = usual === actions.length || taken.has(usual) || shown !== cell ? free : usual;
        taken.add(a.track);
        lane.cards.push(a);
      }
    }
    lane.tracks = [...lane.cards, ...lane.rests].reduce((most, a) => Math.max(most, a.track + 1), 1);
  }

  function lanesOf(shown) {
    const order = new Map(data.nodes.map((n, i) => [n.name, i]));
    const lanes = [...groupBy(shown, (a) => a.node)].map(([name, actions]) => ({ name, actions }));
    lanes.sort((a, b) => (order.get(a.name) ?? order.size) - (order.get(b.name) ?? order.size));
    const isCritical = (lane) => lane.actions.some((a) => onPath.has(a));
    return lanes.length > MAX_LANES ? lanes.sort((a, b) => isCritical(b) - isCritical(a)) : lanes;
  }

  const detail = (a) => a.fate ?? a.takes ?? "";

  function columnsOf(cards) {
    const ruler = el("canvas").getContext("2d");
    ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
    const widths = [];
    for (const a of cards) {
      const text = Math.max(ruler.measureText(subjectOf(a)).width, 0.88 * ruler.measureText(`${a.verb}  ${detail(a)}`).width + 6);
      widths[a.step] = Math.max(widths[a.step] ?? 84, Math.min(Math.ceil(text) + 22, 240));
    }
    let x = CARD.margin;
    return widths.map((width) => ({ width, x: (x += width + CARD.gapX) - width - CARD.gapX }));
  }

  function card(a) {
    const words = [a.verb, subjectOf(a), a.node && a.resource && `on ${a.node}`, detail(a), onPath.has(a) && "(critical path)"].filter(Boolean).join(" ");
    const node = el(`button.action.${a.class ?? ""}.${a.fate ? "halted" : ""}.${onPath.has(a) ? "critical" : ""}`,
      { "data-key": a.key, "data-verb": a.verb, "aria-label": words, title: words, style: frame(a), onclick: () => select({ action: a }) },
      el("span.verb", a.verb, el("span", detail(a))),
      el("span.name", subjectOf(a)));
    return Object.assign(node, { action: a });
  }

  const frame = (a) => ({ left: px(a.x), top: px(a.y), width: px(a.width), height: px(CARD.height) });

  function wire(from, to, kind) {
    const [x1, y1, x2, y2] = [from.x + from.width, from.y + CARD.height / 2, to.x - 1, to.y + CARD.height / 2];
    const bend = x2 - CARD.gapX + 1;
    return el(`path.edge.${kind}`, { d: `M${x1} ${y1}H${bend}C${bend + 18} ${y1} ${bend + 4} ${y2} ${x2 - 7} ${y2}H${x2}` });
  }

  // laneNames drops what all of some long names begin and end with, so that a lane shows where they differ.
  function laneNames(names) {
    const words = names.map((name) => name.split(/(?<=[-_])|(?=\.)/));
    const shared = (at) => {
      let n = 0;
      while (words.every((each) => each.length > n + 1 && each.at(at(n)) === words[0].at(at(n)))) n++;
      return n;
    };
    const long = names.length > 1 && names.some((name) => name.length > 16);
    const [head, tail] = long ? [shared((n) => n), shared((n) => -1 - n)] : [0, 0];
    const short = (each) => `${head ? "…" : ""}${each.slice(head, Math.max(each.length - tail, head + 1)).join("")}${tail ? "…" : ""}`;
    return new Map(names.map((name, i) => [name, short(words[i])]));
  }
  const laneName = laneNames(data.nodes.map((n) => n.name));

  // Each chart has its drawn actions, and a layer for the arrows of the selected one.
  let charts = [];

  function chart(shown, visible) {
    const everyLane = lanesOf(shown);
    const lanes = everyLane.slice(0, laneLimit);
    lanes.forEach(assignTracks);
    const placed = new Set(lanes.flatMap((lane) => lane.cards));
    const columns = columnsOf(placed);
    let top = 0;
    for (const lane of lanes) {
      for (const a of [...lane.cards, ...lane.rests]) {
        Object.assign(a, columns[a.step], { y: top + CARD.margin + a.track * (CARD.height + CARD.gapY) });
      }
      lane.height = lane.tracks * (CARD.height + CARD.gapY) - CARD.gapY + 2 * CARD.margin;
      top += lane.height;
    }

    const path = [...onPath].filter((a) => placed.has(a));
    const next = new Map(path.slice(1).map((a, i) => [path[i], a]));
    const waits = placed.size > MAX_WIRED ? [] : [...placed].flatMap((a) =>
      direct(a, visible).filter((first) => placed.has(first) && next.get(first) !== a).map((first) => wire(first, a, "wait")));
    const redraw = (change) => () => {
      change();
      views.draw();
    };
    const rest = (lane) => (r) => el("button.more", { style: frame(r), onclick: redraw(() => opened.add(lane.name)) }, `${number(r.hidden)} more`);
    const width = columns.at(-1).x + columns.at(-1).width + CARD.margin;
    const selectedWires = el("svg.lines", { "aria-hidden": "true" });
    charts.push({ placed, selectedWires });
    return [
      el("div.chart",
        el("div.lanes", lanes.map((lane) => el("div", { style: { height: px(lane.height) } }, lane.name ? nodeLink(lane.name, laneName.get(lane.name)) : "no node"))),
        el("div.canvas", { style: { minWidth: px(width) } },
          lanes.map((lane) => el("div.stripe", { style: { height: px(lane.height) } })),
          el("svg.lines", { "aria-hidden": "true" }, waits, [...next].map(([from, to]) => wire(from, to, "critical"))),
          selectedWires,
          [...placed].sort((a, b) => a.step - b.step).map(card),
          lanes.map((lane) => lane.rests.map(rest(lane))))),
      lanes.length < everyLane.length &&
        el("button.more", { onclick: redraw(() => (laneLimit += 40)) }, `${number(everyLane.length - lanes.length)} more nodes`),
    ];
  }

  function toggle(name, text) {
    const total = actions.reduce((sum, a) => sum + (a.class === name ? (a.count ?? 1) : 0), 0);
    const onchange = () => {
      showing[name] = !showing[name];
      views.draw();
    };
    return total > 0 && el("label.toggle",
      el("input", { type: "checkbox", id: `show-${name}`, "data-key": name, checked: showing[name] && "", onchange }), `${text} (${number(total)})`);
  }

  function section(plan, visible) {
    const shown = plan.actions.filter(visible);
    const told = data.plans.length > 1 || plan.ending;
    if (!shown.length && search.text) return undefined;
    return el("section.plan",
      told && el("h2", plan.title, plan.ending && el("span.note", plan.ending)),
      shown.length ? chart(shown, visible) : el("p.note", "All of its actions are of the kinds that are hidden."));
  }

  function draw() {
    charts = [];
    if (!actions.length) return empty("The cluster has nothing to do.");
    const visible = Set.prototype.has.bind(new Set(actions.filter((a) => classShown(a) && found(a))));
    assignSteps(visible);
    const path = data.plans.find((plan) => plan.critical.length)?.path;
    const sections = data.plans.map((plan) => section(plan, visible)).filter(Boolean);
    return [
      el("p.legend",
        el("span.lead", path && [
          el("svg.sample", { "aria-hidden": "true" }, el("path.edge.critical", { d: "M1 7H29" })),
          el("span", el("b", "Critical path: "), path),
        ]),
        toggle("routine", "Monitors, probes and notifications"),
        toggle("pseudo", "Pseudo-actions")),
      sections.length ? sections : nothingFound(),
      data.untold && el("p.note", `The page leaves out ${count(data.untold, "later transition")}.`),
    ];
  }

  function highlight(view) {
    const { action, resource } = selection;
    for (const node of view.querySelectorAll(".action")) {
      node.classList.toggle("selected", node.action === action || lineage(resources.get(node.action.owner)).includes(resource));
    }
    for (const { placed, selectedWires } of charts) {
      const drawn = (side) => nearest(action, side).filter((a) => placed.has(a));
      fill(selectedWires, placed.has(action) && [
        drawn("after").map((first) => wire(first, action, "chosen")),
        drawn("before").filter((then) => then.step > action.step).map((then) => wire(action, then, "chosen")),
      ]);
    }
  }

  const size = actions.reduce((sum, a) => sum + (a.class === "pseudo" ? 0 : (a.count ?? 1)), 0);
  return { id: "transition", title: data.plans.length > 1 ? "Transitions" : "Transition", size, draw, highlight, neighbours };
})();
