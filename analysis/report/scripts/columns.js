// How a seat is shown: its columns in a table, and its words in a chart.

const VERDICTS = { rebel: "Rebel", loyalist: "Loyalist", unclear: "Unclear", no_signal: "No position to follow", not_identified: "Score withheld" };
const VERDICT_COLOURS = { rebel: "#a3336b", loyalist: "#00714f" };
const GREY = "#59636e";

const verdictColour = (seat, measure) => (measure.signalled && !seat.circular && VERDICT_COLOURS[seat.verdict]) || GREY;
const leans = (seat, measure) => Boolean(measure.signalled && seat.leans_on_other_terms);
const scoreText = (seat, measure) => decimal(seat[measure.column], measure.digits) + (leans(seat, measure) ? "*" : "");
const intervalText = (seat, measure) => intervalOf(seat, measure)?.map((end) => decimal(end, measure.digits)).join("–") ?? "";
const leaningNote = (seats, measure) =>
  seats.some((seat) => leans(seat, measure)) && `* Leans mostly on the member’s other ${seats[0].term.panel.plural}.`;

function verdictText(seat) {
  if (!seat.circular || !present(seat.loyalty)) return joined([VERDICTS[seat.verdict], seat.is_leader && "leader"], ", ");
  return seat.is_leader ? "Circular: a leader" : `Circular: a leader in other ${seat.term.panel.plural}`;
}

function seatTip(seat) {
  const scores = seat.term.panel.measures.filter((measure) => present(seat[measure.column])).map((measure) =>
    joined([measure.label, scoreText(seat, measure), intervalOf(seat, measure) && `(${intervalText(seat, measure)})`], " "));
  const expected = present(seat.expected_defections) && `expected ${decimal(seat.expected_defections, 1)}`;
  const record = seat.signal_votes && joined([`Defected on ${decimal(seat.defections)} of ${decimal(seat.signal_votes)}`, expected], ", ");
  return joined([`${seat.person.name} (${affiliation([seat])})`, termName(seat.term), ...scores, record, seat.circular && verdictText(seat)], "\n");
}

function intervalBar(seat, measure) {
  if (!measure.limits || !present(seat[measure.column])) return null;
  const x = linear(measure.limits, [0, 100]);
  return svg(
    "svg", { class: "bar", "aria-hidden": "true" },
    svg("line", { x2: "100%", y1: "50%", y2: "50%", stroke: "#dde1e5" }),
    present(measure.average) && svg("line", { x1: `${x(measure.average)}%`, x2: `${x(measure.average)}%`, y2: "100%", stroke: "#8a939c" }),
    estimate(seat, measure, (value) => `${x(value)}%`, "50%"),
  );
}

// A point, and its interval along a row.
function estimate(seat, measure, x, y) {
  const [colour, ends] = [verdictColour(seat, measure), intervalOf(seat, measure)];
  return [
    ends && svg("line", { x1: x(ends[0]), x2: x(ends[1]), y1: y, y2: y, stroke: colour, "stroke-width": 2, opacity: 0.6 }),
    svg("circle", { cx: x(seat[measure.column]), cy: y, r: 3.5, fill: colour }),
  ];
}

const memberColumn = {
  key: "name", heading: "Member", class: "name", value: (seat) => seat.person.name,
  show: (seat) => [html("a", { href: memberAddress(seat.person) }, seat.person.name), " ", html("span", { class: "quiet" }, seat.state)],
  saved: [["name", (seat) => seat.person.name], ["legislator", (seat) => seat.legislator], ["state", (seat) => seat.state]],
};

const termColumn = (panel) => ({
  key: "congress", heading: panel.terms.length > 1 && capital(panel.word), class: "whole",
  value: (row) => row.term.number, show: (row) => row.term.short,
  saved: [["congress", (row) => row.term.number], ["term", (row) => row.term.label]],
});

// Only the first of a table's scores is bold.
function scoreColumn(measure, place = 0) {
  const { column: key, label: heading, digits } = measure;
  return { key, heading, digits, class: place ? "number" : "number main", show: (seat) => [decimal(seat[key], digits), leans(seat, measure) && html("span", { class: "star" }, "*")] };
}

function intervalColumn(measure) {
  const [low, high] = ["low", "high"].map((end) => `${measure.column}_${end}`);
  return {
    key: low, heading: "95% interval", class: "number", saved: [low, high].map((key) => [key, (seat) => seat[key]]),
    show: (seat) => [intervalText(seat, measure), intervalBar(seat, measure)],
  };
}

const ifSignalled = (key) => (seat) => (seat.signal_votes ? seat[key] : null);
const recordColumns = (panel) => [
  panel.measures[0].signalled && {
    key: "verdict", heading: "Verdict", value: verdictText,
    show: (seat) => html("span", { class: !seat.circular && seat.verdict }, verdictText(seat)),
  },
  { key: "defections", heading: "Defections", digits: 0, value: ifSignalled("defections") },
  { key: "expected_defections", heading: "Expected", digits: 1, value: ifSignalled("expected_defections") },
  { key: "signal_votes", heading: "Votes with a position", digits: 0, value: ifSignalled("signal_votes") },
  panel.measures[0].signalled && { key: "leans_on_other_terms" },
];
