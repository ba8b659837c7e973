// Conveniences on top of pages that are rendered on the server. Every page works without them.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

// Calls `work` once the calls have paused.
function debounced(work) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(work, 200, ...given);
  };
}

// Fills an element with a piece of a page. A reply that a later request has overtaken is dropped.
async function fill(element, url, options) {
  const turn = (element.turn = Symbol());
  const reply = await fetch(url, options).catch(() => null);
  const html = reply?.ok ? await reply.text() : null;
  if (html === null || element.turn !== turn) return false;
  element.innerHTML = html;
  return true;
}

// Lists: choosing several rows, and filters that apply at once.

function countChosen(form) {
  const boxes = [...form.elements].filter((field) => field.name === "chosen");
  const count = boxes.filter((box) => box.checked).length;
  const every = document.querySelector("[data-choose-all]");
  every.checked = count > 0 && count === boxes.length;
  every.indeterminate = count > 0 && count < boxes.length;
  form.querySelector("[data-count]").textContent = count;
  form.querySelector(".bulk").hidden = count === 0;
}

on("change", "[data-choose-all]", (every) => {
  for (const box of all("[name=chosen]")) box.checked = every.checked;
  countChosen(every.form);
});
on("change", "[name=chosen]", (box) => countChosen(box.form));
on("submit", "[data-confirm]", (form, event) => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
});

// The arrow keys change a closed list too, so with a keyboard the filters wait for their button.
let usesPointer = false;
on("pointerdown", "body", () => (usesPointer = true));
on("keydown", "body", () => (usesPointer = false));
on("change", "[data-apply] select", (select) => usesPointer && select.form.requestSubmit());

on("click", "[data-copy]", async (button) => {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  await navigator.clipboard?.writeText(field.value);
});

on("change", "[data-refusal]", (field) => {
  const sizes = [...field.files].map((file) => file.size);
  const together = sizes.reduce((sum, size) => sum + size, 0);
  const isTooLarge = Math.max(...sizes) > Number(field.dataset.each) || together > Number(field.dataset.together);
  field.setCustomValidity(isTooLarge ? field.dataset.refusal : "");
  field.reportValidity();
});

// A field that names an entry offers those that match what has been typed.
on("input", "[list=entry-choices]", debounced((field) => {
  fill(field.list, `${field.list.dataset.url}?${new URLSearchParams({ q: field.value })}`);
}));

// The editor.

const ADDRESS = "https://";

function wrap(area, tag) {
  const { selectionStart: start, selectionEnd: end } = area;
  const opening = tag === "a" ? `<a href="${ADDRESS}">` : `<${tag}>`;
  const chosen = area.value.slice(start, end);
  area.focus();
  document.execCommand("insertText", false, `${opening}${chosen}</${tag}>`); // Unlike setRangeText, it can be undone.
  const inside = start + opening.length;
  const address = start + opening.indexOf(ADDRESS);
  if (tag === "a") area.setSelectionRange(address, address + ADDRESS.length);
  else area.setSelectionRange(inside, inside + chosen.length);
}

on("click", "[data-tag]", (button) => wrap(button.closest(".rich").querySelector("textarea"), button.dataset.tag));
on("keydown", ".rich textarea", (area, event) => {
  const tag = { b: "b", i: "i", u: "u", k: "a" }[event.key];
  if (tag && (event.ctrlKey || event.metaKey) && !event.altKey) {
    event.preventDefault();
    wrap(area, tag);
  }
});

on("click", "[data-add-row]", (button) => {
  const last = button.previousElementSibling;
  const row = last.cloneNode(true);
  for (const field of all("input, textarea", row)) field.value = "";
  last.after(row);
  row.querySelector("input, select").focus();
});

async function preview(form) {
  const body = new FormData(form);
  body.delete("upload");
  if (!(await fill(document.getElementById("preview"), form.dataset.preview, { method: "POST", body }))) return;
  for (const file of form.elements.upload.files) {
    const isPicture = /^image\/(png|jpeg|webp|gif)$/.test(file.type);
    const shown = document.createElement(isPicture ? "img" : "span");
    if (isPicture) Object.assign(shown, { src: URL.createObjectURL(file), alt: file.name });
    else Object.assign(shown, { className: "file", textContent: file.name });
    document.querySelector("#preview .files").append(shown);
  }
}

let unsaved = document.querySelector("[data-unsaved]") !== null;
on("input", "[data-preview]", debounced(preview));
on("input", "[data-preview]", () => (unsaved = true));
on("submit", "form", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// Parts of a page that come later: what took too long to work out, and the progress of long work.

async function follow(element) {
  await fill(element, element.dataset.follow);
  if (element.querySelector("[data-finished]")) location.reload();
  else setTimeout(follow, 400, element);
}

addEventListener("DOMContentLoaded", async () => {
  all("[data-choose-all]").forEach((every) => countChosen(every.form));
  all("[data-follow]").forEach(follow);
  all(".needs-script").forEach((element) => (element.hidden = false));
  const menu = document.querySelector(".menu"), current = menu?.querySelector("[aria-current]");
  if (current) menu.scrollLeft = current.offsetLeft - (menu.clientWidth - current.clientWidth) / 2;
  for (const element of all("[data-later]")) await fill(element, element.dataset.later);
});
