// Careers on one chart. A line joins only successive terms in one party, chamber and era, since a score is a standing there.

function termAxis(terms, width) {
  const [first, last] = [terms[0].number, terms.at(-1).number];
  const all = [...new Map(terms.flatMap((term) => term.panel.terms).map((term) => [term.number, term])).values()]
    .filter((term) => term.number >= first && term.number <= last).sort((a, b) => a.number - b.number);
  const label = (term) => clipped(term.years ? `${term.number} (${term.years[0]})` : term.short, 90);
  const room = (last - first + 1) * (Math.max(...all.map((term) => textWidth(label(term)))) + 14) / (width - 54);
  const ticks = [];
  for (const term of all) {
    const fits = term.number + room / 2.6 <= last + 0.5 + (14 * (last - first + 1)) / width;
    if (!ticks.length || (fits && term.number - ticks.at(-1)[0] >= room)) ticks.push([term.number, label(term)]);
  }
  return { title: capital(terms[0].panel.word) + (terms[0].years ? " (first year)" : ""), limits: [first - 0.5, last + 0.5], ticks };
}

// `seats` are under one signal.
function careerFigure(name, chosen, seats, measure) {
  const { panel } = seats[0].term;
  const terms = distinct(seats.map((seat) => seat.term)).sort((a, b) => a.number - b.number);
  const alone = chosen.length === 1;
  const parties = distinct(seats.map((seat) => seat.party));
  const chambers = distinct(terms.map((term) => term.panel.chamber));
  const stint = (seat) => joined([partyName(seat.party, panel), chambers.length > 1 && seat.term.panel.chamber], ", ");
  const series = grouped(seats, (seat) => (alone ? stint(seat) : seat.person));
  const style = (seat) => (alone
    ? { ...partyStyle(seat.party, parties), ...(chambers.length > 1 && { shape: SHAPES[chambers.indexOf(seat.term.panel.chamber)] }) }
    : styleAt(chosen.indexOf(seat.person)));
  const plot = (width) => {
    const { x, y, marks } = frame(width, 320, termAxis(terms, width), measureAxis(measure, seats));
    const aside = Math.min(7, (x(1) - x(0)) / (2 * series.size)); // so that intervals do not hide each other
    const [lines, points] = [[], []];
    for (const [place, own] of [...series.values()].entries()) {
      const at = (seat) => ({ x: x(seat.congress) + aside * (place - (series.size - 1) / 2), y: y(seat[measure.column]) });
      const { colour } = style(own[0]);
      for (const spell of [...grouped(own, (seat) => `${stint(seat)} ${seat[measure.era]}`).values()].flatMap((part) => spells(part, (seat) => seat.term))) {
        const path = spell.map(at).map((point) => `${point.x},${point.y}`).join(" ");
        lines.push(svg("polyline", { points: path, fill: "none", stroke: colour, "stroke-width": 1.8 }));
      }
      for (const seat of own) {
        const [point, ends] = [at(seat), intervalOf(seat, measure)];
        if (ends) lines.push(line(point.x, y(ends[0]), point.x, y(ends[1]), colour, { "stroke-width": 3, opacity: 0.3 }));
        points.push({ ...point, seat, tip: seatTip(seat) });
      }
    }
    const dots = points.map(({ seat, x, y }) => marker(x, y, { ...style(seat), hollow: measure.verdict && seat.circular, size: leans(seat, measure) ? 0.6 : 1.1 }));
    return { height: 320, marks: [marks, lines, dots], points };
  };
  const who = alone ? chosen[0].name : chosen.length > 3 ? `${chosen.length} members` : chosen.map(shortName).join(", ");
  return figure(name, {
    title: `${measureTitle(measure, panel)}: ${who}`,
    subtitle: joined([
      chambers[0] && `${chambers.join(" and ")}.`,
      present(measure.average) && `${measure.average} is the average of the member’s party in that ${panel.word}${panel.principal ? ", among those addressed" : ""}.`,
      measure.dimension && !measure.era && (panel.drift ? `Ideal points may drift from one ${panel.word} to the next.` : "This model holds an ideal point fixed over a career."),
      measure.era && "Each era has its own scale, so a line stops at its end.",
      seats.some((seat) => intervalOf(seat, measure)) && "Bars are 95% intervals.",
    ], " "),
    key: [
      ...[...series].map(([key, own]) => [alone ? key : fullLabel(key, chosen), style(own[0])]),
      measure.verdict && seats.some((seat) => seat.circular) && ["Hollow: a leader’s circular score", { colour: GREY, hollow: true }],
      seats.some((seat) => leans(seat, measure)) && [`Small: leans on other ${panel.lenders}`, { colour: GREY, size: 0.6 }],
    ],
    footnote: ideologyNote([measure]), panel, plot,
  });
}

// A chart for each signal, since scores under different signals are different things. Under the opening
// score come, unasked, any other loyalty and any ideal points that drift.
function careerFigures(chosen, seats, measure) {
  const signals = grouped(seats.filter((seat) => seat.term.panel.terms.length > 1), (seat) => seat.term.panel.followed);
  return [...signals.values()].flatMap((own) => {
    const panels = distinct(own.map((seat) => seat.term.panel));
    const beside = measure.column !== panels[0].measures[0].column ? []
      : panels.flatMap((panel) => panel.measures.filter((other) => other.verdict || (panel.drift && other.dimension)));
    return byColumn([measure, ...beside]).map((shown) => [having(own, shown), shown]).filter(([scored]) => scored.length);
  }).map(([scored, shown], place) => careerFigure(`career-${place + 1}`, chosen, scored, shown));
}
