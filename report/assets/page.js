// What both kinds of page share: elements, icons, search and the panel.
"use strict";

const { looks, data } = JSON.parse(document.getElementById("data").textContent);
// The marks, the gravest first, each with its icon and its words.
const MARKS = new Map(looks.map((look, gravity) => [look.mark, { ...look, gravity }]));

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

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

const icon = (name) =>
  el(`svg.icon.${name}`, { viewBox: "0 0 16 16", "aria-hidden": "true" }, el("path", { d: MARKS.get(name).icon }));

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

// focusOn gives the focus to an element or, if that has a control, to that.
function focusOn(node) {
  const controls = "button, summary, input";
  const target = node.matches(controls) || node.hasAttribute("tabindex") ? node : (node.querySelector(controls) ?? node);
  if (!target.matches(controls)) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

// paged draws the first few items, and a button that draws the next ones.
function paged(items, first, draw, noun = "") {
  const shown = items.length <= first + 1 ? items.length : first;
  const drawn = items.slice(0, shown).map(draw);
  if (shown === items.length) return drawn;
  const onclick = () => {
    const next = paged(items.slice(shown), Math.max(first, 50), draw, noun);
    more.replaceWith(...next);
    focusOn(next[0]);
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

function addSearch(label, onsearch, onenter) {
  const input = el("input", {
    id: "search", type: "search", placeholder: "Search", "aria-label": label, autocomplete: "off", spellcheck: "false",
    // A "/" that would begin a search is the key that asks for one.
    onbeforeinput(event) {
      if (event.data === "/" && input.selectionEnd - input.selectionStart === input.value.length) event.preventDefault();
    },
    oninput() {
      search.text = input.value.trim();
      onsearch();
    },
    onkeydown(event) {
      if (event.key !== "Enter" || !search.text) return;
      event.preventDefault();
      // The focus comes back here when the panel closes, and what is typed then is a new search.
      input.select();
      onenter();
    },
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.select();
    input.focus();
  });
  document.querySelector(".masthead").append(el("label.search", icon("search"), input, el("kbd", { "aria-hidden": "true" }, "/")));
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
    // What takes the focus must not be scrolled to beneath the header, whose height varies.
    panel.node.style.scrollPaddingTop = px(panel.node.firstChild.offsetHeight + 8);
  },

  close() {
    if (panel.node.hidden) return;
    panel.node.hidden = true;
    document.body.classList.remove("with-panel");
    panel.onclose();
    // A view may have been drawn again since, with a new element for the same thing.
    const twin = all("main [data-key]").find((e) => e.dataset.key === panel.opener?.dataset.key);
    (panel.opener?.isConnected ? panel.opener : twin)?.focus({ preventScroll: true });
  },

  // roomBeside is the width that a view keeps while the panel is open.
  roomBeside() {
    const size = (name) => parseFloat(getComputedStyle(document.documentElement).getPropertyValue(name));
    return matchMedia("(max-width: 1000px)").matches ? Infinity : document.body.clientWidth - size("--panel") - 2 * size("--gutter");
  },

  section: (title, ...content) => el("section", el("h3", title), content),
};

addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || panel.node.hidden) return;
  event.preventDefault();
  panel.close();
});
