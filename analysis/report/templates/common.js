const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const distinct = (values) => [...new Set(values)];
const signed = (value) => value.toFixed(2).replace("-", "−");

function row(columns, index) {
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[index]]));
}

const members = data.members.name.map((_, index) => ({ ...row(data.members, index), seats: [] }));
let listedSoFar = 0;
const seats = data.seats.member.map((member, index) => {
  const seat = { ...row(data.seats, index), member: members[member], index, firstDefiance: listedSoFar };
  listedSoFar += seat.listed;
  seat.member.seats.push(seat);
  return seat;
});
const isScored = (seat) => seat.loyalty !== null;
const hasInterval = (seat) => seat.loyalty_low !== null;
const interval = (seat) => (hasInterval(seat) ? `${seat.loyalty_low.toFixed(1)}–${seat.loyalty_high.toFixed(1)}` : "");

// Strings among the children become text nodes, so users' text is never read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Plotly reads tags in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const COLOURS = ["#1f66a8", "#d1492e", "#009e73", "#b8860b", "#8e5fb5", "#3aa6c9", "#cc79a7", "#555555"];
const SYMBOLS = ["circle", "diamond", "square", "triangle-up", "triangle-down"];
const partyOrder = distinct([...["D", "R"].filter((party) => data.parties.includes(party)), ...data.parties]);

function partyStyle(party) {
  const place = partyOrder.indexOf(party);
  return { color: COLOURS[place % COLOURS.length], symbol: SYMBOLS[place % SYMBOLS.length] };
}

const axis = (title, more) => ({
  title: { text: title, standoff: 10 }, gridcolor: "#eef0f2", zeroline: false, automargin: true, ...more,
});
const LOYALTY_AXIS = { range: [-4, 104], tickvals: [0, 25, 50, 75, 100] };
const TYPICAL_LINE = {
  type: "line", xref: "paper", x0: 0, x1: 1, y0: 50, y1: 50, layer: "below",
  line: { color: "#8a939c", width: 1, dash: "dot" },
};

function draw(id, traces, layout) {
  const common = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: "#1d2329" },
    margin: { l: 55, r: 10, t: 30, b: 45 },
    hovermode: "closest",
    hoverlabel: { bgcolor: "white", align: "left" },
  };
  return Plotly.react(id, traces, { ...common, ...layout }, {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage", "resetScale2d"]],
    toImageButtonOptions: { format: "svg", filename: id },
  });
}

function loyaltyBars(shown, colour) {
  return {
    array: shown.map((seat) => seat.loyalty_high - seat.loyalty),
    arrayminus: shown.map((seat) => seat.loyalty - seat.loyalty_low),
    color: colour, thickness: 1.2, width: 0,
  };
}

function leaderNote(seat) {
  if (!seat.circular) return seat.is_leader ? "leader" : "";
  return `${seat.is_leader ? "leader" : `leader in other ${data.terms}`}, so circular`;
}

function hoverText(seat) {
  const lines = [
    `<b>${plain(seat.member.name)}</b> (${plain(seat.party)})${leaderNote(seat) && `, ${leaderNote(seat)}`}`,
    `Ideal point ${signed(seat.ideal_point)}`,
  ];
  if (isScored(seat)) lines.push(`Loyalty ${seat.loyalty.toFixed(1)}${hasInterval(seat) ? ` (${interval(seat)})` : ""}`);
  const expected = seat.expected_defections === null ? "" : `, expected ${seat.expected_defections.toFixed(1)}`;
  if (seat.signal_votes) lines.push(`Defected on ${seat.defections} of ${seat.signal_votes}${expected}`);
  if (seat.leans_on_other_terms) lines.push(`Leans on other ${data.terms}`);
  return lines.join("<br>");
}
