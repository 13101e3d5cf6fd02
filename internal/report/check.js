"use strict";
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const stops = all(".stop");
const pathsOf = (item) => item.dataset.paths.split("\n");
const isRead = (item) => item.classList.contains("read");
const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
const shown = () => stops.filter((stop) => !stop.hidden);

// A browser may refuse storage; the page then only forgets on a reload.
function stored(key, value) {
  try {
    if (value === undefined) return localStorage.getItem("backport:" + key);
    if (value) localStorage.setItem("backport:" + key, value);
    else localStorage.removeItem("backport:" + key);
  } catch {}
  return null;
}

// The item that the reader is at. It counts until they scroll.
let current = null;
let currentScroll = 0;

function select(item) {
  current?.classList.remove("current");
  item.classList.add("current");
  current = item;
  currentScroll = scrollY;
  count();
}

function visit(item, open) {
  if (!item) return;
  item.open ||= open;
  item.scrollIntoView();
  item.firstElementChild.focus({ preventScroll: true });
  select(item);
}

const isAtCurrent = () => current && Math.abs(scrollY - currentScroll) < 2;

// offset says how far below its resting place under the toolbar an item starts.
const offset = (item) => item.getBoundingClientRect().top - parseFloat(getComputedStyle(root).scrollPaddingTop);

function neighbour(step) {
  const list = step > 0 ? shown() : shown().reverse();
  if (isAtCurrent()) return list.find((stop) => step * (stops.indexOf(stop) - stops.indexOf(current)) > 0);
  return list.find((stop) => step * offset(stop) > 2);
}

function here() {
  if (isAtCurrent() && !current.hidden) return current;
  return shown().find((stop) => offset(stop) + stop.offsetHeight > 0);
}

// Whole files and what has been read stay folded until they are asked for.
const opensOnVisit = new Set(stops.filter((stop) => stop.open));
function go(step) {
  const item = neighbour(step);
  visit(item, opensOnVisit.has(item) && !isRead(item));
}

function setRead(item, read) {
  item.classList.toggle("read", read);
  item.querySelector(".tools input").checked = read;
  item.open = !read && opensOnVisit.has(item);
  stored(item.id, read ? "read" : "");
}

function count() {
  const list = shown();
  const at = list.indexOf(current);
  const total = `${list.length} ${list.length < stops.length ? "shown" : "to review"}`;
  byId("position").textContent = `${at < 0 ? "" : at + 1 + " of "}${total}, ${stops.filter(isRead).length} read`;
}

function filter() {
  const kinds = all(".kinds button").filter(isPressed).map((button) => button.dataset.kind);
  const files = all("#files button");
  const file = files.find(isPressed)?.dataset.path;
  const sought = byId("search")?.value.toLowerCase() ?? "";
  const matches = (path) => path.toLowerCase().includes(sought);
  const counts = new Map();
  const unread = new Set();
  for (const item of all(".item")) {
    const isStop = item.classList.contains("stop");
    const passes = !isStop || ((!kinds.length || kinds.includes(item.dataset.kind)) && !(byId("unread").checked && isRead(item)));
    item.hidden = !passes || !pathsOf(item).some((path) => matches(path) && (!file || path === file));
    for (const path of isStop && passes ? pathsOf(item) : []) {
      counts.set(path, (counts.get(path) ?? 0) + 1);
      if (!isRead(item)) unread.add(path);
    }
  }
  for (const button of files) {
    const path = button.dataset.path;
    button.hidden = path !== file && !(counts.has(path) && matches(path));
    button.lastElementChild.textContent = counts.get(path) ?? 0;
    button.classList.toggle("read", !unread.has(path));
  }
  const dirs = new Set(files.filter((button) => !button.hidden).map((button) => button.dataset.in));
  for (const heading of all("#files p")) heading.hidden = !dirs.has(heading.dataset.dir);
  byId("none").hidden = shown().length > 0 || stops.length === 0;
  count();
}

function followLink() {
  const item = byId(location.hash.slice(1));
  if (!stops.includes(item)) return;
  if (item.hidden) actions.reset();
  visit(item, true);
}

const actions = {
  next: () => go(1),
  previous: () => go(-1),
  read() {
    const item = here();
    if (!item) return;
    setRead(item, !isRead(item));
    visit(item, false);
    filter();
    currentScroll = scrollY;
    if (isRead(item)) go(1);
  },
  fold() {
    const item = here();
    const open = !shown().some((stop) => stop.open);
    for (const stop of stops) stop.open = open && opensOnVisit.has(stop);
    byId("fold").firstChild.textContent = open ? "Fold all " : "Unfold all ";
    visit(item, false);
  },
  unfold() {
    const explained = byId("explained");
    if (explained?.toggleAttribute("open")) explained.scrollIntoView();
  },
  theme() {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    stored("theme", root.dataset.theme);
  },
  reset() {
    for (const button of all("aside button")) button.setAttribute("aria-pressed", false);
    byId("search").value = "";
    byId("unread").checked = false;
    filter();
  },
};
const keys = { n: "next", j: "next", p: "previous", k: "previous", r: "read", f: "fold", e: "unfold", t: "theme" };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
  } else if (event.key === "/" && byId("search")) {
    event.preventDefault();
    byId("filters").open = true;
    byId("search").focus();
  } else {
    actions[keys[event.key.toLowerCase()]]?.();
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.opens) {
    const sides = button.closest(".sides");
    for (const cell of all(`[data-fold="${button.dataset.opens}"]`, sides)) cell.hidden = false;
    for (const opener of all(`[data-opens="${button.dataset.opens}"]`, sides)) opener.remove();
  } else if (button?.hasAttribute("aria-pressed")) {
    const press = !isPressed(button);
    if (button.dataset.path) for (const other of all("#files button")) other.setAttribute("aria-pressed", false);
    button.setAttribute("aria-pressed", press);
    filter();
    if (button.dataset.path) visit(shown()[0], false);
  } else {
    actions[button?.id]?.();
  }
});

for (const stop of stops) {
  if (stored(stop.id)) setRead(stop, true);
  stop.addEventListener("click", () => select(stop));
  stop.querySelector(".tools input").addEventListener("change", ({ target }) => {
    setRead(stop, target.checked);
    filter();
  });
}
byId("filters")?.addEventListener("input", filter);
addEventListener("hashchange", followLink);

const measure = () => root.style.setProperty("--bar", document.querySelector("nav").offsetHeight + "px");
new ResizeObserver(measure).observe(document.querySelector("nav"));
root.dataset.theme = stored("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
if (byId("filters")) byId("filters").open = getComputedStyle(document.querySelector("aside")).position === "sticky";
filter();
measure();
followLink();
