/** Builds the page's elements. Strings become text nodes and nothing else, so no name or comment can be markup. */

const TOAST_MS = 5000;
const MAX_TOASTS = 3;
const stylesheets = new Map();

/**
 * An HTML element: `h("a.button.primary", {href: "/", onclick}, "Home")`.
 * The attributes may be left out; those that are false or null are skipped, and `style` is an object.
 * Children are nodes, strings, numbers or arrays of them; false and null are skipped.
 */
export function h(tag, ...rest) {
  return build("http://www.w3.org/1999/xhtml", tag, rest);
}

/** An SVG element, written as for `h`. */
export function svg(tag, ...rest) {
  return build("http://www.w3.org/2000/svg", tag, rest);
}

/** Adds a stylesheet once, and resolves when it applies. "/static/" is the site's folder, wherever that is hosted. */
export function stylesheet(url) {
  if (!stylesheets.has(url)) {
    stylesheets.set(url, new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`${url} could not be loaded`));
      const href = String(url).replace(/^\/static\//, () => new URL("../", import.meta.url));
      document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
    }));
  }
  return stylesheets.get(url);
}

/** Shows a short message for a few seconds, and has screen readers say it. */
export function toast(text, { bad = false } = {}) {
  const shelf = document.getElementById("toasts");
  const message = shelf.appendChild(h(bad ? "div.toast.bad" : "div.toast", text));
  if (shelf.children.length > MAX_TOASTS) shelf.firstChild.remove();
  setTimeout(() => message.remove(), TOAST_MS);
}

/**
 * Makes `parent` hold these children, touching only what differs, so that focus, selection and scrolling survive.
 * An element that stays keeps its listeners: give it a `data-key` that names whatever they depend on.
 */
export function update(parent, ...children) {
  const wanted = nodes(children);
  const keys = new Set(wanted.map(keyOf));
  for (const old of [...parent.childNodes]) if (!keys.has(keyOf(old))) old.remove();
  wanted.forEach((node, index) => {
    const here = parent.childNodes[index] ?? null;
    let old = here;
    while (old && keyOf(old) !== keyOf(node)) old = old.nextSibling;
    if (!old || old !== here) parent.insertBefore(old ?? node, here);
    if (old && !old.isEqualNode(node)) revise(old, node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function keyOf(node) {
  return `${node.nodeName} ${node.dataset?.key ?? ""}`;
}

function revise(old, node) {
  if (node instanceof Text) {
    old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) {
    if (name === "style") old.style.cssText = value; // The content security policy forbids the attribute.
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  update(old, ...node.childNodes);
}

function build(namespace, tag, rest) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS(namespace, name || "div");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") setStyle(element, value);
    else element.setAttribute(key, value === true && !key.startsWith("aria-") ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(rest));
  return element;
}

function setStyle(element, style) {
  for (const [property, value] of Object.entries(style)) {
    if (property.includes("-")) element.style.setProperty(property, value);
    else element.style[property] = value;
  }
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== false && child != null && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(child)));
}
