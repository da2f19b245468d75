// The tabs of a page. One is the part that is written out; scripts draw the others.

// sifter returns a function that shows the first few of some written-out elements that
// match the search, and a button for more. In print, all of them show.
function sifter(items, first, noun, matches = (item) => search.finds(item.textContent)) {
  let limit = first;
  let matching;
  const onclick = () => {
    const next = matching[limit];
    limit += 100;
    sift();
    focusOn(next);
  };
  const more = el("button.more.rest-of-list", { onclick });
  items[0]?.parentNode.closest("table, ul, div").after(more);

  function sift() {
    matching = items.filter(matches);
    const shown = new Set(matching.length <= limit + 1 ? matching : matching.slice(0, limit));
    for (const item of items) item.classList.toggle("folded", !shown.has(item));
    more.textContent = `${number(matching.length - shown.size)} more ${noun}`;
    more.hidden = shown.size === matching.length;
    return matching.length;
  }
  sift();
  return sift;
}

// writtenView makes a view of the part that is written out. The search filters its lists.
function writtenView(id, title, lists, matches) {
  const node = document.querySelector(".written");
  const sifters = lists.map(([selector, first, noun]) => {
    const items = all(selector, node);
    const sift = sifter(items, first, noun, matches);
    return () => {
      const found = sift();
      items[0]?.closest("section").classList.toggle("folded", !found);
      return found;
    };
  });
  const draw = () => !sifters.reduce((sum, sift) => sum + sift(), 0) && search.text && nothingFound();
  return { id, title, node, draw, highlight() {} };
}

// tabsOf shows the view that the address names, and otherwise the usual one.
function tabsOf(views, usual) {
  const written = views.find((view) => view.node);
  const body = el("div.view");
  const pane = el("div", { id: "view", role: "tabpanel", tabindex: -1 });
  let current;

  function onkeydown(event) {
    const step = { ArrowLeft: views.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    choose(views[(views.indexOf(current) + step) % views.length]);
    current.tab.focus();
  }
  for (const view of views) {
    view.tab = el("button", { id: `tab-${view.id}`, role: "tab", "aria-controls": "view", onclick: () => choose(view), onkeydown },
      view.title, view.size > 0 && el("span.tag", number(view.size)));
  }
  written.node.before(el("div.tabs", { role: "tablist", "aria-label": "Views" }, views.map((view) => view.tab)), pane);
  pane.append(body, written.node);

  // draw keeps the reader's place: how far each chart was scrolled, and the focus. If the
  // element that had that is gone, as a "more" button is, it goes to the first new one.
  function draw() {
    const focused = body.contains(document.activeElement) && document.activeElement;
    const known = new Set(all("[data-key]", body).map((e) => e.dataset.key));
    const scrolled = all(".chart", body).map((chart) => chart.scrollLeft);
    fill(body, current.draw(body));
    current.highlight(body);
    all(".chart", body).forEach((chart, i) => chart.scrollTo({ left: scrolled[i] }));
    if (!focused) return;
    const keyed = all("[data-key]", body);
    focusOn(keyed.find((e) => e.dataset.key === focused.dataset.key) ?? keyed.find((e) => !known.has(e.dataset.key)) ?? pane);
  }

  function show(view) {
    current = view;
    for (const each of views) {
      each.tab.setAttribute("aria-selected", each === view);
      each.tab.tabIndex = each === view ? 0 : -1;
    }
    pane.setAttribute("aria-labelledby", view.tab.id);
    written.node.classList.toggle("folded", view !== written);
    draw();
  }

  function choose(view) {
    history.replaceState(null, "", `#${view.id}`);
    show(view);
  }

  function selectionChanged() {
    if (current.highlight(body)) draw();
    body.querySelector('.box[data-role="own"], .action.selected')?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  const named = () => views.find((view) => `#${view.id}` === location.hash);
  addEventListener("hashchange", () => named() && show(named()));
  return { draw, selectionChanged, start: () => show(named() ?? usual) };
}

// A link to the foot of the page leaves the tab in the address.
for (const link of all(".answer a")) {
  link.onclick = (event) => {
    event.preventDefault();
    const target = document.getElementById(link.hash.slice(1));
    target.scrollIntoView();
    focusOn(target);
  };
}

addEventListener("beforeprint", () => all("details.finding").forEach((finding) => (finding.open = true)));
