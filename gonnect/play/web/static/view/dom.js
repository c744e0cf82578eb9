// Making elements. Text only ever enters the page as text nodes, so it cannot become markup.

export const $ = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  element.append(...children);
  return element;
}

/** Null removes the attribute. */
export function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

/** Leaves equal text alone, or a screen reader would say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. */
export const setEnabled = (button, enabled) => setAttribute(button, "aria-disabled", !enabled);

export function onPress(id, action) {
  $(id).addEventListener("click", () => $(id).getAttribute("aria-disabled") === "true" || action());
}

/** The second half of a double click is dropped, if the first has changed what lies under it. */
export function dropStrayClicks() {
  let first = null;
  const screen = (event) => {
    const button = event.target.closest("button");
    if (event.detail < 2) first = button && { button, text: button.textContent };
    else if (first && (button !== first.button || button.textContent !== first.text)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", screen, { capture: true });
}

const revealed = new WeakMap();

/** Scroll a box, and not the page, to an element in it: once for each `key`, and only if need be. */
export function reveal(element, box, key) {
  if (revealed.get(box) === key || !box.clientHeight) return;
  revealed.set(box, key);
  const [inner, outer] = [element, box].map((each) => each.getBoundingClientRect());
  if (inner.right < outer.left + inner.width / 2 || inner.left > outer.right - inner.width / 2) {
    box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
  if (inner.bottom < outer.top + inner.height / 2 || inner.top > outer.bottom - inner.height / 2) {
    box.scrollTop += inner.top + inner.height / 2 - outer.top - outer.height / 2;
  }
}

const shown = new WeakMap();

/** Replace an element's children with `make()`, unless it already shows this `content`. */
export function redraw(element, content, make) {
  const key = JSON.stringify(content);
  if (shown.get(element) === key) return false;
  shown.set(element, key);
  const focused = [...element.children].findIndex((child) =>
    child.contains(document.activeElement),
  );
  element.replaceChildren(...make());
  element.children[focused]?.querySelector("button")?.focus({ preventScroll: true });
  return true;
}
