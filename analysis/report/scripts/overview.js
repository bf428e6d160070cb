// The two ends of each large party, under the opening sentences.

const AT_EACH_END = 5;
const MOST_PARTIES = 4;

const verdictKey = (seats, measure) => (measure.verdict && seats.some((seat) => intervalOf(seat, measure)) ? [
  ["Rebel", { colour: VERDICT_COLOURS.rebel }], ["Loyalist", { colour: VERDICT_COLOURS.loyalist }], ["Unclear", { colour: GREY }],
] : []);

function endsFigure(name, ranked, measure) {
  const { party, term } = ranked[0];
  const half = Math.floor(ranked.length / 2);
  const [low, high] = [ranked.slice(0, half), ranked.slice(half).reverse()].map((end) => end.slice(0, AT_EACH_END));
  const rows = [measure.ends[0], ...low, measure.ends[1], ...high];
  const plot = (width) => {
    const [height, left] = [21 * rows.length + 52, Math.min(0.56 * width, 250)];
    const { x, y, marks } = frame(width, height, measureAxis(measure, ranked), { limits: [rows.length - 0.5, -0.5], ticks: [] }, left);
    const row = (seat, place) => (typeof seat === "string" ? text(seat, 0, y(place) + 5, { "font-weight": "bold" }) : [
      svg("a", { href: memberAddress(seat.person) }, text(clipped(seat.person.name, left - 48), 0, y(place) + 4, { class: "label", fill: "#004c80" })),
      text(scoreText(seat, measure), left - (leans(seat, measure) ? 3.3 : 8), y(place) + 4, { class: "score", "text-anchor": "end" }),
      estimate(seat, measure, x, y(place)),
    ]);
    const points = [...low, ...high].map((seat) => ({ x: x(seat[measure.column]), y: y(rows.indexOf(seat)), tip: seatTip(seat), href: memberAddress(seat.person) }));
    return { height, marks: [marks, rows.map(row)], points };
  };
  return figure(name, {
    title: joined([partyName(party, term.panel), termName(term)], ", "),
    subtitle: `${measureTitle(measure, term.panel)}: the two ends of ${ranked.length} members${intervalOf(ranked[0], measure) ? ", with 95% intervals" : ""}.`,
    key: verdictKey(ranked, measure), panel: term.panel, plot,
    footnote: joined([leaningNote([...low, ...high], measure), survivalNote(term, party, measure)], " "),
  });
}

function overview() {
  const panel = choosePanel();
  const [term, measure] = [chooseTerm(panel.value), panel.value.measures[0]];
  const parties = [...caucuses(term.value).values()].map((seats) => lowestFirst(seats, measure)).filter((ranked) => ranked.length > 1);
  const ends = (ranked, place) => html(
    "div", {}, endsFigure(`ends-${place + 1}`, ranked, measure),
    html("a", { href: rankingAddress(term.value, ranked[0].party) }, `See all ${ranked.length} in order`),
  );
  return [
    html("h2", {}, `${measure.ends[0]} and ${measure.ends[1].toLowerCase()} in each party`),
    controls(panel, term),
    html("div", { class: "pair" }, parties.slice(0, MOST_PARTIES).map(ends)),
    !parties.length && note(`There are no scores for this ${panel.value.word}.`),
    parties.length > MOST_PARTIES && note(`These are the ${MOST_PARTIES} largest of ${parties.length} parties with scores. Ranking has them all.`),
  ];
}
