// Builds elements. Children that are strings become text, so no name is ever read as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else setAttribute(element, name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A function among the attributes listens for the event of that name. */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

/** Null, undefined and false remove it. An unchanged value is left alone, which spares a repaint. */
export function setAttribute(element, name, value) {
  if (value === null || value === undefined || value === false) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

export function panel(title, ...children) {
  return html("section", { class: "cb-panel", "aria-label": title }, html("h2", {}, title), children);
}

/** Scrolls a box to one of its rows, and leaves the page where it is. */
export function reveal(box, row) {
  box.scrollTop = row.offsetTop - Math.max(box.clientHeight - row.offsetHeight, 0) / 2;
}

/** Says whether the text was copied. `navigator.clipboard` is missing over plain HTTP. */
function copyText(text) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const focused = document.activeElement;
  // Safari copies only while something is selected.
  const field = html("textarea", { class: "cb-unseen", readonly: true, copy: write }, text);
  focused.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  focused.focus({ preventScroll: true });
  return copied;
}

export function copyButton(label, text) {
  const button = html("button", { type: "button", "aria-live": "polite", click }, label);
  let timer;
  function click() {
    button.focus({ preventScroll: true });
    button.textContent = copyText(text()) ? "Copied" : "Could not copy";
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = label), 1500);
  }
  return button;
}
