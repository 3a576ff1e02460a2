// What every page needs: its data, elements, and a view that lives in the URL's fragment.

/** @typedef {Record<string, string>} Keys */
/** @typedef {Node | string} Child */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @returns {Promise<any>} */
export async function loadData() {
  const text = byId("data").textContent ?? "";
  if (text.startsWith("{")) return JSON.parse(text);
  const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * Children that are strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, properties = {}, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) element.append(child);
  return element;
}

/** @template {HTMLElement} T @param {T} element @param {Record<string, string>} style */
export function styled(element, style) {
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  return element;
}

/** @param {Child[]} children @param {() => void} onclick */
export const button = (children, onclick, className = "", id = "") => make("button", { type: "button", onclick, className, id }, children);

/** @param {string} text */
export const faint = (text) => make("p", { className: "faint" }, [text]);

/** Nothing, if it has no content. @param {string} id @param {string} title @param {Child[]} content @returns {Node[]} */
export const section = (id, title, content) =>
  content.length === 0 ? [] : [make("section", { id }, [...(title ? [make("h2", {}, [title])] : []), ...content])];

/** The fragment holds the view, so the link must not change it. @param {string} text @param {HTMLElement} target */
export const linkTo = (text, target, className = "") => make("a", {
  href: "#", className, onclick: (event) => {
    event.preventDefault();
    Object.assign(target, { tabIndex: -1 }).focus({ preventScroll: true });
    target.scrollIntoView();
  },
}, [text]);

/** With a link past it, which shows when the keyboard reaches it. @param {string} name @param {Node[]} content */
export function skippable(name, content) {
  const end = make("div");
  return [linkTo(`Skip ${name}`, end, "skip"), ...content, end];
}

/**
 * Replaces the children, except a list that has the focus. A new one would forget the letters that were typed into it.
 * @param {Element} parent @param {Node[]} children
 */
export function refill(parent, children) {
  const kept = document.activeElement;
  const old = kept instanceof HTMLSelectElement ? [...parent.children].find((child) => child.contains(kept)) : undefined;
  const place = children.findIndex((child) => old && child instanceof Element && (child.id === kept?.id || child.querySelector(`#${CSS.escape(kept?.id ?? "")}`)));
  if (!old || place < 0) return parent.replaceChildren(...children);
  for (const child of [...parent.childNodes]) if (child !== old) child.remove();
  old.before(...children.slice(0, place));
  old.after(...children.slice(place + 1));
  const twin = children[place];
  if (!(old instanceof HTMLSelectElement && twin instanceof HTMLSelectElement)) refill(old, [...twin.childNodes]);
  else if (old.innerHTML !== twin.innerHTML) old.replaceWith(twin);
  else old.selectedIndex = twin.selectedIndex;
}

/** @param {string[]} headings @param {Child[][][]} rows @param {number[]} labels The columns that hold words. */
export function plainTable(headings, rows, labels) {
  /** @param {number} column */
  const side = (column) => ({ className: labels.includes(column) ? "label" : "" });
  return make("table", {}, [
    make("thead", {}, [make("tr", {}, headings.map((text, i) => make("th", side(i), [text])))]),
    make("tbody", {}, rows.map((row) => make("tr", {}, row.map((content, i) => make("td", side(i), content))))),
  ]);
}

/** @param {Keys} keys @param {string} key */
export const valueOf = (keys, key) => (Object.hasOwn(keys, key) ? keys[key] : undefined);

/** The same for the same keys in any order, so that links outlive changes to the results. @param {Keys} keys */
export const identityOf = (keys) => JSON.stringify(Object.fromEntries(Object.entries(keys).sort(([a], [b]) => (a < b ? -1 : 1))));

/** @param {number} ratio */
export function percentOf(ratio) {
  const percent = (ratio - 1) * 100;
  if (Math.abs(percent) < 0.05) return "0.0%";
  return `${percent > 0 ? "+" : ""}${percent.toFixed(Math.abs(percent) < 999.95 ? 1 : 0)}%`;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const page = {
  view: new URLSearchParams(location.hash.slice(1)),
  isPrinting: false,
  /** How many items each long list has been opened to. @type {Map<string, number>} */
  opened: new Map(history.state?.opened),
  render: () => {},
  showDetail: () => {},
};

/** Keeps the reader's place and focus, which new elements would lose. */
function renderInPlace(top = window.scrollY) {
  const focused = document.activeElement?.id;
  const offsets = [...document.querySelectorAll(".scroller[id]")].map(({ id, scrollLeft }) => ({ id, scrollLeft }));
  page.render();
  page.showDetail();
  for (const { id, scrollLeft } of offsets) document.getElementById(id)?.scrollTo(scrollLeft, 0);
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
  window.scrollTo(0, top);
}

/** For a reload, or the way back. */
const rememberPlace = () => history.replaceState({ ...history.state, top: window.scrollY, opened: [...page.opened] }, "");

/** @param {Record<string, string | string[] | null>} changes */
export function change(changes) {
  for (const [name, value] of Object.entries(changes)) {
    page.view.delete(name);
    for (const each of [value ?? []].flat()) page.view.append(name, each);
  }
  const step = Object.keys(changes).join();
  rememberPlace();
  // A search is one step to go back from, however many letters it has.
  history[step === "search" && history.state.step === step ? "replaceState" : "pushState"]({ ...history.state, step }, "", `#${page.view}`);
  // Opening a detail leaves the page as it is, so that the focus can return to the cell.
  if (step === "open") page.showDetail();
  else renderInPlace();
}

/** It takes back the step that opened the detail, so that the way back does not open it again. */
function leaveDetail() {
  page.view.delete("open");
  if (history.state?.step === "open") history.back();
  else history.replaceState(history.state, "", `#${page.view}`);
}

/** @param {URLSearchParams} view */
const withoutDetail = (view) => JSON.stringify([...view].filter(([name]) => name !== "open"));

/**
 * The start of a long list, and a button for more. A page with every row of a large sweep would be slow.
 * @template T
 * @param {string} name @param {T[]} items @param {number} step
 * @returns {[T[], Node[]]}
 */
export function firstOf(name, items, step) {
  const count = page.isPrinting ? items.length : (page.opened.get(name) ?? step);
  const more = button([`Show more (${count} of ${items.length} shown)`], () => {
    page.opened.set(name, count * 4);
    renderInPlace();
  }, "plain-button", `more-${name}`);
  return [items.slice(0, count), items.length > count ? [more] : []];
}

/** The first option stands for no choice. @param {string} name @param {string} title @param {string[][]} options Values and texts. */
export function chooser(name, title, options) {
  const select = make("select", { name, id: `choose-${name}` }, options.map(([value, text]) => make("option", { value }, [text])));
  select.selectedIndex = Math.max(0, options.findLastIndex(([value]) => value === page.view.get(name)));
  select.onchange = () => change({ [name]: select.selectedIndex === 0 ? null : select.value });
  return make("label", {}, [title, select]);
}

export function searchBox() {
  const box = make("input", { type: "search", id: "search", placeholder: "Search", ariaLabel: "Search" });
  box.oninput = () => change({ search: box.value || null });
  return box;
}

/** Those words that the text lacks. @param {string} text */
export const wordsNotIn = (text, words = (page.view.get("search") ?? "").toLowerCase().split(" ")) => words.filter((word) => !text.toLowerCase().includes(word));

/** Whether the text holds each word of the search. @param {string} text */
export const isFound = (text) => wordsNotIn(text).length === 0;

/** Names a filter that is in force, and lifts it. @param {string} name @param {string} text @param {string} next What gets the focus then. */
export const liftButton = (name, text, next) => Object.assign(button([text, " ✕"], () => {
  change({ [name]: null });
  byId(next).focus();
}, "plain-button"), { ariaLabel: `Lift the filter ${text}` });

export const resetButton = () => button(["Reset"], () => change(Object.fromEntries([...page.view.keys(), "reset"].map((name) => [name, null]))), "plain-button", "reset");

/** @param {() => void} render @param {() => void} showDetail */
export function start(render, showDetail) {
  page.showDetail = showDetail;
  page.render = () => {
    render();
    const box = /** @type {HTMLInputElement} */ (byId("search"));
    if (box.value !== (page.view.get("search") ?? "")) box.value = page.view.get("search") ?? "";
  };
  const dialog = /** @type {HTMLDialogElement} */ (byId("detail"));
  dialog.onclose = () => {
    if (!dialog.open && page.view.has("open")) leaveDetail();
  };
  byId("controls").onsubmit = (event) => event.preventDefault();
  window.onpopstate = () => {
    const before = page.view;
    page.view = new URLSearchParams(location.hash.slice(1));
    if (withoutDetail(before) === withoutDetail(page.view)) page.showDetail();
    else renderInPlace(history.state?.top);
  };
  history.scrollRestoration = "manual";
  let timer = 0;
  window.addEventListener("scroll", () => {
    window.clearTimeout(timer);
    timer = window.setTimeout(rememberPlace, 300);
  }, { passive: true });
  window.onbeforeunload = rememberPlace;
  window.onbeforeprint = window.onafterprint = (event) => {
    page.isPrinting = event.type === "beforeprint";
    renderInPlace();
  };
  renderInPlace(history.state?.top);
}

/** @template T, K @param {Iterable<T>} items @param {(item: T) => K} keyOf @returns {Map<K, T[]>} */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
