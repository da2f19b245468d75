// What both kinds of page share: elements, icons, the heading, search and the panel.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

// el("button.chip", {onclick}, "text", child) makes an element. Strings become
// text nodes, so nothing from a cluster is ever read as markup.
function el(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  const node = ["svg", "path", "marker"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  if (rest[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(rest.shift())) {
      if (name.startsWith("on")) node[name] = value;
      else if (name === "style") Object.assign(node.style, value);
      else if (value !== undefined && value !== false) node.setAttribute(name, value);
    }
  }
  return fill(node, rest);
}

// fill replaces a node's children. Lists are flattened, and falsy items left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const ICONS = {
  steady: "M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  fine: "M3 8.5 6.5 12 13 4.5",
  down: "M5 5h6v6H5z",
  stopped: "M4 4l8 8M12 4l-8 8",
  blocked: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M4.2 4.2l7.6 7.6",
  started: "M5 3.5v9L12.5 8z",
  moved: "M2.5 8h11M9.5 4l4 4-4 4",
  restarted: "M13 8a5 5 0 1 1-1.7-3.75M12 1.5v3.3H8.7",
  reloaded: "M3 6h9.5L10 3.5M13 10H3.5L6 12.5",
  promoted: "M4 8l4-4 4 4M4 12.5l4-4 4 4",
  demoted: "M4 3.5l4 4 4-4M4 8l4 4 4-4",
  fenced: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
  warning: "M8 2.2 1.8 13.3h12.4zM8 6.5v3M8 11.4v.1",
  note: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5v3.3M8 5.2v.1",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3 14 14",
};

const icon = (name) =>
  el(`svg.icon.${name}`, { viewBox: "0 0 16 16", "aria-hidden": "true" }, el("path", { d: ICONS[name] }));

const number = (n) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const px = (n) => `${n}px`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// paged draws the first few items, and a button that draws the next ones.
function paged(items, first, draw, noun = "") {
  const shown = items.length <= first + 1 ? items.length : first;
  const drawn = items.slice(0, shown).map(draw);
  if (shown === items.length) return drawn;
  const onclick = () => {
    const next = paged(items.slice(shown), Math.max(first, 50), draw, noun);
    more.replaceWith(...next);
    (next[0].querySelector("button, summary") ?? next[0]).focus({ preventScroll: true });
  };
  const more = el("button.more", { onclick }, `${number(items.length - shown)} ${shown ? "more " : ""}${noun}`);
  return [...drawn, more];
}

function facts(...pairs) {
  return el("dl.facts", pairs.filter(([, value]) => value).map(([name, value]) => el("div", el("dt", name), el("dd", value))));
}

const empty = (text) => el("p.empty", text);
const nothingFound = () => empty(`Nothing here matches “${search.text}”.`);

const search = {
  text: "",
  // finds says whether any of some names has the text in it.
  finds: (...names) => names.some((name) => name?.toLowerCase().includes(search.text.toLowerCase())),
};

function masthead(label, onsearch, onenter) {
  const input = el("input", {
    id: "search", type: "search", placeholder: "Search", "aria-label": label, autocomplete: "off", spellcheck: "false",
    oninput() {
      search.text = input.value.trim();
      onsearch();
    },
    onkeydown(event) {
      if (event.key !== "Enter" || !search.text) return;
      event.preventDefault();
      onenter?.();
    },
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.select();
      input.focus();
    }
  });
  return el("header.masthead",
    el("span.brand", "pacesim"),
    el("span.title", data.heading.title),
    el("label.search", icon("search"), input, el("kbd", { "aria-hidden": "true" }, "/")));
}

function answer(open) {
  const { question, tone, answer, details, notes } = data.heading;
  const line = (s) =>
    el("li", icon(s.mark || "note"),
      el("span", s.text, s.resource && [" ", el("button.link", { onclick: () => open(s.resource) }, "Details")]));
  return el(`section.answer.${tone}`,
    el("p.question", question),
    el("h1", answer),
    details?.length && el("ul.details", details.map(line)),
    notes && el("p.note", notes.join(" ")));
}

// The panel explains one thing at a time, beside the page or, if that is
// narrow, over it.
const panel = {
  node: el("aside.panel", { id: "panel", tabindex: -1, "aria-labelledby": "panel-title", hidden: "" }),
  onclose() {},

  show(kind, title, ...content) {
    if (!panel.node.contains(document.activeElement)) panel.opener = document.activeElement;
    fill(panel.node,
      el("header",
        el("div", el("p.kind", kind), el("h2", { id: "panel-title" }, title)),
        el("button.close", { "aria-label": "Close", onclick: panel.close }, icon("stopped"))),
      content);
    panel.node.hidden = false;
    panel.node.scrollTop = 0;
    panel.node.focus({ preventScroll: true });
    document.body.classList.add("with-panel");
  },

  close() {
    if (panel.node.hidden) return;
    panel.node.hidden = true;
    document.body.classList.remove("with-panel");
    panel.onclose();
    // A view may have been drawn again since, with a new element for the same thing.
    const twin = [...document.querySelectorAll("main [data-key]")].find((e) => e.dataset.key === panel.opener?.dataset.key);
    (panel.opener?.isConnected ? panel.opener : twin)?.focus({ preventScroll: true });
  },

  // roomBeside is the width that a view keeps while the panel is open.
  roomBeside() {
    const size = (name) => parseFloat(getComputedStyle(document.documentElement).getPropertyValue(name));
    return matchMedia("(max-width: 1000px)").matches ? Infinity : document.body.clientWidth - size("--panel") - 2 * size("--gutter");
  },

  section: (title, ...content) => el("section", el("h3", title), content),
};

addEventListener("keydown", (event) => event.key === "Escape" && panel.close());
