// Posts the actions, shows their results, and works the queue by keyboard.

const notice = document.querySelector("#notice");
const items = [...document.querySelectorAll(".item")];

/** Posts fields, and gives the answer. A failure gives `{ message, is_trouble, failed }`. */
export async function post(address, fields) {
  let message = "hedgerow review does not answer; start it again, and open its new address";
  try {
    const response = await fetch(address, { method: "POST", body: new URLSearchParams(fields) });
    const text = await response.text();
    const isJson = response.headers.get("Content-Type") == "application/json";
    if (isJson) return { ...JSON.parse(text), failed: !response.ok };
    message = text;
  } catch {
    // The message above says what a failed connection means.
  }
  return { message, is_trouble: true, failed: true };
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The message of a result, with its undo. Parts between backticks are code. */
function describe({ message, is_trouble, undo }) {
  const parts = message.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));
  const className = is_trouble ? "result is-trouble" : "result";
  const result = element("div", { className }, element("p", {}, ...parts));
  if (undo) {
    const button = element("button", { className: "button plain undo" }, "Undo");
    button.dataset.post = undo;
    result.append(button);
  }
  return result;
}

/** Shows a result at the foot of the window, or with none clears it. */
export function tell(result) {
  notice.replaceChildren(...(result ? [describe(result)] : []));
}

/** What can be undone, the latest last. It outlasts a reload, which an undo needs. */
const undos = {
  all: () => JSON.parse(sessionStorage.undos ?? "[]"),
  add: (address) => (sessionStorage.undos = JSON.stringify([...undos.all(), address])),
  remove: (address) =>
    (sessionStorage.undos = JSON.stringify(undos.all().filter((it) => it != address))),
};

/** Posts an action. In the queue its item shows the result; any other page is loaded afresh. */
async function act(control, address, fields) {
  const item = control.closest(".item");
  const busy = item ?? control;
  if (busy.ariaBusy) return;
  busy.ariaBusy = "true";
  tell();
  // A crawl takes a moment, and the next item need not wait for it.
  if (item && !item.classList.contains("done")) move(1, item);
  const isUndo = undos.all().includes(address);
  const result = await post(address, fields);
  busy.ariaBusy = null;
  undos.remove(address);
  if (result.undo) undos.add(result.undo);
  if (item && !isUndo) return settle(item, result);
  if (result.failed) return tell(result);
  sessionStorage.result = JSON.stringify(result);
  const isSiteSaved = !result.is_trouble && result.next?.startsWith("/sites/");
  if (isSiteSaved && sessionStorage.queue) location.assign(sessionStorage.queue);
  else if (result.next) location.assign(result.next);
  else location.reload();
}

/** Leaves the result in a queue's item, which folds up unless it still needs a person. */
function settle(item, result) {
  item.querySelector(".result")?.remove();
  item.append(describe(result));
  if (result.is_trouble) return tell(result);
  item.classList.add("done");
  document.querySelector("#left").textContent -= 1;
  document.activeElement.closest(".item")?.scrollIntoView({ block: "nearest" });
}

/** Goes to the next item that is still open, or with a step of -1 to the previous. */
function move(step, from = document.activeElement.closest(".item")) {
  const place = items.indexOf(from);
  const others = step > 0 ? items.slice(place + 1) : items.slice(0, place).reverse();
  const next = others.find((item) => !item.classList.contains("done") && !item.ariaBusy);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** A form's fields. Where its button asks, those that the person left alone are left out. */
function fieldsOf(form, button) {
  const fields = new FormData(form);
  if (!button?.hasAttribute("data-only-changed")) return fields;
  for (const [name, value] of shown.get(form)) {
    if (fields.get(name) == value) fields.delete(name);
  }
  return fields;
}

const shown = new Map([...document.forms].map((form) => [form, new FormData(form)]));

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-post]");
  if (button) act(button, button.dataset.post, {});
  else if (target.closest("#notice")) tell();
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method != "post") return;
  event.preventDefault();
  act(submitter ?? form, form.action, fieldsOf(form, submitter));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("input:not([type=checkbox]), textarea, select");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key == "Escape") return tell(), isTyping && target.blur();
  if (isTyping) return;
  if (key == "j" || key == "k") return move(key == "j" ? 1 : -1);
  // A key that is held down must not answer one item after another.
  if (event.repeat) return;
  if (key == "u" && undos.all().length) return act(notice, undos.all().at(-1), {});
  const scope = items.length ? target.closest(".item:not(.done)") : document;
  const control = scope?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.matches("input") ? control.focus() : control.click();
});

if (sessionStorage.result) tell(JSON.parse(sessionStorage.result));
sessionStorage.removeItem("result");
// A site that is taught or edited from the queue leads back there once it is saved.
if (location.pathname == "/") sessionStorage.queue = location.href;
else if (!/\/(teach|file)$/.test(location.pathname)) sessionStorage.removeItem("queue");
items[0]?.focus({ preventScroll: true });
