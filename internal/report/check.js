"use strict";
const stops = [...document.querySelectorAll(".stop")];
const root = document.documentElement;
let at = -1;

stops.forEach((stop, index) => stop.addEventListener("focusin", () => {
  at = index;
  document.getElementById("position").textContent = `${at + 1} of ${stops.length}`;
}));

function go(step) {
  const stop = stops[Math.max(0, Math.min(at + step, stops.length - 1))];
  if (!stop) return;
  stop.open = true;
  stop.focus({ preventScroll: true });
  stop.scrollIntoView();
}

const actions = {
  next: () => go(1),
  previous: () => go(-1),
  unfold() {
    const explained = document.getElementById("explained");
    if (explained?.toggleAttribute("open")) explained.scrollIntoView({ block: "nearest" });
  },
  theme() {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
  },
};
const keys = { n: "next", j: "next", p: "previous", k: "previous", e: "unfold", t: "theme" };

for (const [id, action] of Object.entries(actions)) document.getElementById(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) actions[keys[event.key.toLowerCase()]]?.();
});
