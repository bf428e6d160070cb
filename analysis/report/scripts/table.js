// A table that sorts by any heading and saves as CSV.
//
// A column has a `key`, a `heading` and a `value(row)`, which is the row's `key` unless given. It may have
// `digits`, a `class`, `show(row)` for its cell, `order(row)` to sort by, and `saved`, its [heading, value] pairs
// in the CSV. One without a heading is only saved, and one that is repeated or empty throughout is left out.

const alphabet = new Intl.Collator("en", { numeric: true });

function sorted(rows, column, descending) {
  const keyed = rows.map((row) => [(column.order ?? column.value)(row), row]);
  const compare = (a, b) => (typeof a === "string" ? alphabet.compare(a, b) : a - b);
  keyed.sort(([a], [b]) => present(b) - present(a) || (present(a) && (descending ? compare(b, a) : compare(a, b))));
  return keyed.map(([, row]) => row);
}

// `sort` is a column's key, with "-" in front for the largest first. `file` names the CSV.
function table(name, rows, described, { sort = "", limit = 50, file = name } = {}) {
  const columns = described.filter(Boolean)
    .map((column) => ({ value: (row) => row[column.key], class: "digits" in column ? "number" : "", ...column }))
    .filter((column, place, all) => all.findIndex(({ key }) => key === column.key) === place)
    .filter((column) => rows.some((row) => present(column.value(row))));
  const visible = columns.filter((column) => column.heading);
  const named = (order) => visible.find((column) => column.key === order?.replace(/^-/, ""));
  const asked = state().get(`${name}-sort`);
  const order = named(asked) ? asked : sort;
  const [leading, descending] = [named(order), order.startsWith("-")];
  const ordered = leading ? sorted(rows, leading, descending) : rows;
  const shown = state().has(`${name}-all`) ? ordered : ordered.slice(0, limit);

  const heading = (column) => html(
    "th", { scope: "col", class: column.class, "aria-sort": column === leading && (descending ? "descending" : "ascending") },
    html("button", {
      id: `${name}-by-${column.key}`, title: "Sort by this column",
      onclick: () => change({ [`${name}-sort`]: (column === leading && !descending ? "-" : "") + column.key }),
    }, column.heading),
  );
  const plain = (column, row) => ("digits" in column ? decimal(column.value(row), column.digits) : String(column.value(row) ?? ""));
  const cell = (column, row) => html("td", { class: column.class }, column.show ? column.show(row) : plain(column, row));
  const saved = columns.flatMap((column) => column.saved ?? [[column.key, column.value]]);
  const download = () => saveCsv([saved.map(([key]) => key), ...ordered.map((row) => saved.map(([, value]) => value(row)))], file);
  const all = shown.length === rows.length;
  return html(
    "div", { id: `${name}-table` },
    html("div", { class: "scroll" }, html(
      "table", { "aria-label": file },
      html("thead", {}, html("tr", {}, visible.map(heading))),
      html("tbody", {}, shown.map((row) => html("tr", {}, visible.map((column) => cell(column, row))))),
    )),
    html(
      "div", { class: "actions" },
      rows.length > limit && html("button", { id: `${name}-all`, onclick: () => change({ [`${name}-all`]: all ? "" : 1 }) },
        all ? `Show the first ${limit}` : `Show all ${decimal(rows.length)}`),
      html("button", { class: "csv", onclick: download }, "Save as CSV"),
    ),
  );
}
