// The tables and figures that the written sections leave places for.

function writtenTable({ name, values, headings }) {
  const [panel] = data.panels;
  const column = ([key, heading, kind = ""]) => {
    if (typeof kind === "number") return { key, heading, digits: kind };
    if (kind === "term") return termColumn(panel);
    return { key, heading, class: kind, show: kind === "toned" && ((row) => html("span", { class: row.tone }, row[key])) };
  };
  const rows = records(values).map((row) => ({ ...row, term: panel.termByNumber.get(row.congress) }));
  return table(name, rows, headings.map(column), { limit: 12 });
}

function histogram({ name, title, subtitle, key, real, placebos }) {
  const BINS = 24;
  const limits = extent([real, ...placebos]);
  const [binOf, edge] = [linear(limits, [0, BINS]), linear([0, BINS], limits)];
  const bins = [...grouped(placebos, (value) => Math.floor(binOf(value)))];
  const most = Math.max(...bins.map(([, values]) => values.length));
  const plot = (width) => {
    const { x, y, marks } = frame(width, 190, { title: "", limits }, { title: "Placebos", limits: [0, most], step: 1 });
    const bars = bins.map(([bin, { length }]) => svg("rect", {
      class: "bin", x: x(edge(bin)), y: y(length), width: x(edge(bin + 1)) - x(edge(bin)) - 1, height: y(0) - y(length), fill: "#aab2ba",
    }));
    return { height: 170, marks: [marks, bars, line(x(real), y(0), x(real), y(most), VERDICT_COLOURS.rebel, { class: "real", "stroke-width": 2.5 })] };
  };
  const keys = [[`Real fit: ${decimal(real, Math.abs(real) < 10 ? 3 : 0)}`, { colour: VERDICT_COLOURS.rebel }], [key, { colour: "#aab2ba", shape: SHAPES[2] }]];
  return figure(name, { title, subtitle, key: keys, panel: data.panels[0], estimated: false, plot });
}

function fillSection(section) {
  for (const [kind, make] of [["table", writtenTable], ["histogram", histogram], ["survival", survivalOf]]) {
    for (const place of section.querySelectorAll(`[data-${kind}]`)) place.replaceChildren(make(JSON.parse(place.dataset[kind])));
  }
}
