// How a seat's scores are put in words and marks.

const VERDICTS = { rebel: "Rebel", loyalist: "Loyalist", unclear: "Unclear", no_signal: "No position to follow", not_identified: "Score withheld" };
const VERDICT_COLOURS = { rebel: "#a3336b", loyalist: "#00714f" };
const GREY = "#59636e";

const verdictColour = (seat, measure) => (!seat.circular && VERDICT_COLOURS[seat[measure.verdict]]) || GREY;
const leans = (seat, measure) => Boolean(seat[measure.leaning]);
const scoreText = (seat, measure) => decimal(seat[measure.column], measure.digits) + (leans(seat, measure) ? "*" : "");
const intervalText = (seat, measure) => intervalOf(seat, measure)?.map((end) => decimal(end, measure.digits)).join(measure.limits ? "–" : " to ") ?? "";
const leaningNote = (seats, measure) =>
  seats.some((seat) => leans(seat, measure)) && `* Leans mostly on the member’s other ${seats[0].term.panel.lenders}.`;

function verdictText(seat, measure) {
  const verdict = VERDICTS[seat[measure.verdict]];
  if (!present(seat[measure.column]) && !verdict) return "";
  if (!seat.circular || !present(seat[measure.column])) return joined([verdict, seat.is_leader && "leader"], ", ");
  return seat.is_leader ? "Circular: a leader" : `Circular: a leader in other ${seat.term.panel.plural}`;
}

function seatTip(seat) {
  const scores = seat.term.panel.measures.filter((measure) => present(seat[measure.column])).map((measure) =>
    joined([measure.label, scoreText(seat, measure), intervalOf(seat, measure) && `(${intervalText(seat, measure)})`], " "));
  const expected = present(seat.expected_defections) && `expected ${decimal(seat.expected_defections, 1)}`;
  const record = seat.signal_votes && joined([`Defected on ${decimal(seat.defections)} of ${decimal(seat.signal_votes)}`, expected], ", ");
  return joined([`${seat.person.name} (${affiliation([seat])})`, termName(seat.term), ...scores, record, seat.circular && verdictText(seat, seat.term.panel.measures[0])], "\n");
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

const ideologyNote = (measures) => joined([
  measures.some((measure) => measure?.dimension === 1 && !measure.era) && `Ideal points measure ideology, with ${data.positive_side} on the positive side.`,
  measures.some((measure) => measure?.dimension > 1) && "A further dimension is whatever else divides the chamber: read its meaning from who is at its ends.",
], " ");
const measureTitle = (measure, panel) => (measure.verdict ? `${measure.label} to ${panel.followed}` : measure.label);
