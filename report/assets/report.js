// The page of a simulation: the answer, the findings, and a tab for each view.

const views = (() => {
  const all = [placement, constraints, transition];
  const body = el("div.view", { id: "view", role: "tabpanel" });
  let current;

  function onkeydown(event) {
    const step = { ArrowLeft: all.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    show(all[(all.indexOf(current) + step) % all.length]);
    current.tab.focus();
  }
  for (const view of all) {
    view.tab = el("button", { id: `tab-${view.id}`, role: "tab", "aria-controls": "view", onclick: () => show(view), onkeydown },
      view.title, view.size > 0 && el("span.tag", number(view.size)));
  }

  // draw keeps the reader's place: the focus, and how far the chart was scrolled.
  function draw() {
    const key = body.contains(document.activeElement) && document.activeElement.dataset.key;
    const left = body.querySelector(".chart")?.scrollLeft;
    fill(body, current.draw(body));
    current.highlight(body);
    body.querySelector(".chart")?.scrollTo({ left });
    if (key) [...body.querySelectorAll("[data-key]")].find((e) => e.dataset.key === key)?.focus({ preventScroll: true });
  }

  function show(view) {
    current = view;
    for (const each of all) {
      each.tab.setAttribute("aria-selected", each === view);
      each.tab.tabIndex = each === view ? 0 : -1;
    }
    body.setAttribute("aria-labelledby", view.tab.id);
    draw();
  }

  function selectionChanged() {
    if (current.highlight(body)) draw();
    body.querySelector('.box[data-role="own"], .action.selected')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  const tabs = el("div.tabs", { role: "tablist", "aria-label": "Views" }, all.map((view) => view.tab));
  return { nodes: [tabs, body], draw, selectionChanged, start: () => show(all.find((view) => `#${view.id}` === location.hash) ?? all[0]) };
})();

const findings = el("section.findings");

function drawFindings() {
  const shown = (data.findings ?? []).filter((f) => search.finds(f.rule, f.element, f.message));
  const draw = (f) => el(`details.finding.${f.severity}`,
    el("summary", icon(f.severity === "note" ? "note" : "warning"), el("span", el("b", f.severity), " ", f.message)),
    f.fix && el("p", `To mend it, ${f.fix}.`),
    el("p.note", [f.rule, f.position].filter(Boolean).join(" · "), lookUp(f.element) && [" · ", resourceLink(f.element)]));
  fill(findings, shown.length && [el("h2", count(shown.length, "finding")), paged(shown, 3, draw)]);
}

function onsearch() {
  drawFindings();
  views.draw();
}

function openBestMatch() {
  const resource = lookUp(search.text) ?? (nodes.has(search.text) ? undefined : data.resources.find((r) => search.finds(r.id)));
  const node = nodes.get(search.text) ?? data.nodes.find((n) => search.finds(n.name));
  if (resource || node) select(resource ? { resource } : { node });
}

document.body.append(
  masthead("Search resources and nodes", onsearch, openBestMatch),
  el("main", el("div.top", answer(selectResource), findings), views.nodes),
  panel.node,
  el("svg.definitions", { "aria-hidden": "true" },
    [["arrow", "M0 0 8 4 0 8z"], ["arrow-lit", "M0 0 8 4 0 8z"], ["arrow-strong", "M0 0 8 4 0 8z"], ["bar", "M5.5-2H8v12H5.5z"]].map(([id, d]) =>
      el("marker", { id, refX: 7.5, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" }, el("path", { d })))));
drawFindings();
views.start();
