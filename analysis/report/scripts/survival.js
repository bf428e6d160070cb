// How the scores of each party and term fare under one more dimension of ideology.

function survivalNote(term, party, measure) {
  const found = measure.column === "loyalty" && term.panel.survival.find((row) => row.term === term && row.party === party);
  return found && joined([
    `With one more dimension of ideology, these scores mostly ${found.survives ? "survive" : "do not survive"}`,
    present(found.correlation) && ` (correlation ${decimal(found.correlation, 2)})`, ".",
  ], "");
}

const PARTIES_IN_KEY = 5;

function survivalFigure(name, panel, all) {
  const rows = [...grouped(all, (row) => row.term).values()].flatMap((own) => own.sort((a, b) => b.scored - a.scored).slice(0, 2));
  const parties = [...grouped(rows, (row) => row.party)].sort((a, b) => b[1].length - a[1].length).map(([party]) => party).slice(0, PARTIES_IN_KEY);
  const style = (party) => (parties.includes(party) ? partyStyle(party, parties) : { colour: GREY });
  const plot = (width) => {
    const least = Math.min(0, ...rows.map((row) => row.correlation - 0.05));
    const { x, y, marks } = frame(width, 260, termAxis(distinct(rows.map((row) => row.term)), width), { title: "Correlation", limits: [least, 1] });
    const points = rows.map((row) => ({
      row, x: x(row.congress), y: y(row.correlation), href: rankingAddress(row.term, row.party),
      tip: `${partyName(row.party, panel)}\n${termName(row.term)}\n${survivalNote(row.term, row.party, panel.measures[0])}`,
    }));
    const size = rows.length > width / 4 ? 0.6 : 1;
    return { height: 260, points, marks: [marks, points.map(({ row, x, y }) => marker(x, y, { ...style(row.party), hollow: !row.survives, size }))] };
  };
  return figure(name, {
    title: `${panel.title}, with and without one more dimension`,
    subtitle: `Each point is ${rows.length < all.length ? "one of the two largest parties" : "one party"} in one ${panel.word}. At 1, the further dimension leaves its members in the same order.`,
    key: [
      ...parties.map((party) => [partyName(party, panel), style(party)]),
      rows.some((row) => !parties.includes(row.party)) && ["Other parties", { colour: GREY }],
      ["Hollow: the scores mostly do not survive", { colour: GREY, hollow: true }],
    ],
    panel, estimated: false, plot,
  });
}

function survivalOf(key) {
  const panel = data.panels.find((one) => one.key === key);
  const [rows, name] = [panel.survival, `survival-${key}`];
  const plotted = rows.filter((row) => present(row.correlation));
  const judged = (key) => (row) => (panel.intervals ? row[key] : null);
  return html(
    "div", {},
    distinct(plotted.map((row) => row.term)).length > 2 && survivalFigure(name, panel, plotted),
    table(name, [...rows].sort((a, b) => b.congress - a.congress), [
      termColumn(panel),
      { key: "party", heading: "Party", show: (row) => html("a", { href: rankingAddress(row.term, row.party) }, row.party) },
      { key: "outcome", heading: "The scores", class: "toned", show: (row) => html("span", { class: row.survives ? "pass" : "fail" }, capital(row.outcome)) },
      { key: "correlation", heading: "Correlation", digits: 2 },
      { key: "spread", heading: "Spread", digits: 2 },
      { key: "scored", heading: "Members", digits: 0 },
      { key: "verdicts", heading: "Rebels and loyalists", digits: 0, value: judged("verdicts") },
      { key: "surviving_verdicts", heading: "Still so", digits: 0, value: judged("surviving_verdicts") },
      followedColumn(panel),
    ], { limit: 12, file: fileName(panel, "survival", panel.chamber) }),
  );
}
