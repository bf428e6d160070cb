// The columns of a table of seats.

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

const verdictColumn = (measure) => ({
  key: measure.verdict, heading: "Verdict", value: (seat) => verdictText(seat, measure),
  show: (seat) => html("span", { class: !seat.circular && seat[measure.verdict] }, verdictText(seat, measure)),
});

// A score that is not the table's subject takes one column. Those on an era's own scale are only saved.
function otherColumns(measure) {
  const parts = [intervalColumn(measure), measure.verdict && verdictColumn(measure), measure.era && { key: measure.era }].filter(Boolean);
  const score = scoreColumn(measure, 1);
  const judged = (seat) => [score.show(seat), html("small", {}, intervalText(seat, measure), " ", verdictColumn(measure).show(seat))];
  return [
    { ...score, ...(measure.verdict && { show: judged }), ...(measure.era && { heading: "" }) },
    ...parts.map((part) => ({ ...part, heading: "" })),
  ];
}

// What follows a table's own score: its verdict, any other loyalty, the votes, and then the rest.
function furtherColumns(panel, measure) {
  const others = (loyalty) => panel.measures.filter((other) => other !== measure && Boolean(other.verdict) === loyalty).flatMap(otherColumns);
  const ifSignalled = (key) => (seat) => (seat.signal_votes ? seat[key] : null);
  return [
    measure.verdict && verdictColumn(measure),
    measure.era && { key: measure.era, heading: "Era" },
    ...others(true),
    { key: "defections", heading: "Defections", digits: 0, value: ifSignalled("defections") },
    { key: "expected_defections", heading: "Expected", digits: 1, value: ifSignalled("expected_defections") },
    { key: "signal_votes", heading: "Votes with a position", digits: 0, value: ifSignalled("signal_votes") },
    panel.measures[0].leaning && { key: panel.measures[0].leaning },
    ...others(false),
    followedColumn(panel),
  ];
}

// A saved table travels without the page, which says whose positions these are.
const followedColumn = (panel) => ({ key: "positions_of", value: () => (panel.measures[0].verdict ? panel.followed : null) });
const fileName = (panel, ...words) => joined([...words, data.panels.length > 1 && panel.followed], " ");
