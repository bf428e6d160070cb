// Make elements and words. Strings among the children become text nodes, so users' text is never markup.

const byId = (id) => document.getElementById(id);
const distinct = (values) => [...new Set(values)];
const present = (value) => value !== null && value !== undefined && value !== "";
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const uncapital = (text) => text.charAt(0).toLowerCase() + text.slice(1);
const joined = (parts, separator) => parts.filter(Boolean).join(separator);
const total = (records, column) => records.reduce((sum, record) => sum + record[column], 0);
const counted = (count, noun) => `${decimal(count)} ${noun}${count === 1 ? "" : "s"}`;

const formats = [];
function decimal(value, digits = 0) {
  formats[digits] ??= new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return present(value) ? formats[digits].format(value + 0).replace("-", "−") : "";
}

function grouped(records, key) {
  const groups = new Map();
  for (const record of records) {
    const name = key(record);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(record);
  }
  return groups;
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (present(value) && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const note = (...words) => html("p", { class: "note" }, joined(words, " "));
