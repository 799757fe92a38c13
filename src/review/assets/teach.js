// Fills the example from clicks on the page, and shows at once how the page would be read.

import { element, post, tell } from "./review.js";

const form = document.querySelector("#corrections");
const [page, events, prompt, choices] = ["#page", "#events", "#prompt", "#choices"].map((id) =>
  document.querySelector(id),
);
const PROMPTS = {
  title: "If the events are wrong, click one event’s title on the page. Drag to take part of a line.",
  date: "Now click its date.",
  time: "Click its time, if it has one. If not, click the next box.",
  place: "Click its place, if it has one.",
  none: "Save if the events are right. To change a part, click its box and then the page.",
};
/** How much of the text around a date is sent, for the month that a bare day is in. */
const CONTEXT = 20000;
const TYPING_PAUSE = 300;

let awaited, latest, timer;

/** Chooses the field that the next click on the page fills. */
function expect(field) {
  awaited = page.dataset.awaited = field;
  prompt.textContent = PROMPTS[field];
  for (const slot of form.querySelectorAll(".slots label")) {
    slot.classList.toggle("awaited", slot.classList.contains(field));
  }
}

async function preview() {
  const request = (latest = post(form.dataset.preview, new FormData(form)));
  events.ariaBusy = "true";
  const answer = await request;
  if (request != latest) return;
  events.ariaBusy = null;
  if (answer.failed) return tell(answer);
  tell();
  // The server makes this markup, and escapes every text of the site's in it.
  if (getSelection().isCollapsed || !page.contains(getSelection().anchorNode)) {
    page.innerHTML = answer.page;
  }
  events.innerHTML = answer.events;
}

/** The selected text, or else the marked field or the whole text that was clicked. */
function picked(target) {
  const selection = getSelection();
  if (!selection.isCollapsed && page.contains(selection.getRangeAt(0).commonAncestorContainer)) {
    return selection.getRangeAt(0).cloneRange();
  }
  const text = target.closest("[data-whole]") ?? target.closest("mark, [data-at]");
  const range = text && document.createRange();
  range?.selectNodeContents(text);
  return range;
}

function around(range) {
  const [before, after] = [document.createRange(), document.createRange()];
  before.selectNodeContents(page);
  before.setEnd(range.startContainer, range.startOffset);
  after.selectNodeContents(page);
  after.setStart(range.endContainer, range.endOffset);
  return { before: before.toString().slice(-CONTEXT), after: after.toString().slice(0, 200) };
}

page.addEventListener("click", async ({ target }) => {
  const [field, range] = [awaited, picked(target)];
  const text = range?.toString().replace(/\s+/g, " ").trim();
  if (!text || field == "none") return;
  getSelection().removeAllRanges();
  if (field == "date" || field == "time") {
    const draft = form.elements.draft.value;
    const start = await post(form.dataset.date, { draft, field, text, ...around(range) });
    if (start.failed) return tell(start);
    if (start.date) form.elements.date.value = start.date;
    if (start.time) form.elements.time.value = start.time;
  } else {
    form.elements[field].value = text;
  }
  const fields = ["title", "date", "time", "place"];
  const later = fields.slice(fields.indexOf(field) + 1);
  expect(later.find((name) => !form.elements[name].value) ?? "none");
  if (form.elements.date.value) preview();
});

events.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-leave-out]");
  if (button) {
    const value = button.dataset.leaveOut;
    const box = element("input", { type: "checkbox", name: "left_out", value, checked: true });
    const words = element("span", {}, `Skip “${value.slice(value.indexOf(":") + 1)}”`);
    choices.append(element("label", { className: "choice added" }, box, words));
    return preview();
  }
  const from = target.closest("[data-from]")?.dataset.from;
  const texts = from ? [...page.querySelectorAll("[data-at]")] : [];
  const text = texts.findLast((it) => Number(it.dataset.at) <= Number(from));
  text?.scrollIntoView({ block: "center" });
  text?.animate({ outline: ["3px solid", "3px solid transparent"] }, 1200);
});

form.addEventListener("focusin", ({ target }) => target.closest(".slots") && expect(target.name));

form.addEventListener("input", () => {
  const { date, time } = form.elements;
  const isWhole = /^(\d{4}-\d\d-\d\d)?$/.test(date.value) && /^(\d\d:\d\d)?$/.test(time.value);
  clearTimeout(timer);
  if (isWhole) timer = setTimeout(preview, TYPING_PAUSE);
});

form.addEventListener("reset", () => {
  choices.querySelectorAll(".added").forEach((choice) => choice.remove());
  expect("title");
  // The fields are cleared only after this event.
  setTimeout(preview);
});

expect("title");
const first = page.querySelector("mark.title");
if (first) page.scrollTop = first.offsetTop - page.clientHeight / 2;
