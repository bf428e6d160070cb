// The member search, and one member's career and votes against the party's position.

const MOST_MATCHES = 12;
const VERDICTS = { no_signal: "no position to follow", not_identified: "score withheld" };
const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const searchKeys = members.map((member) => searchable(`${member.name} ${member.legislator}`));
const affiliation = (member) =>
  [distinct(member.seats.map((seat) => seat.party)).join("/"), member.state].filter(Boolean).join("–");

// Each column is [heading, class, cell]. A column that is empty throughout is left out.
function fillTable(id, records, columns) {
  const used = columns.filter(([, , cell]) => records.some((record) => cell(record) !== ""));
  const body = element("tbody");
  for (const record of records) {
    body.append(element("tr", {}, ...used.map(([, className, cell]) => element("td", { className }, cell(record)))));
  }
  const headings = used.map(([heading, className]) => element("th", { className }, heading));
  byId(id).replaceChildren(element("thead", {}, element("tr", {}, ...headings)), body);
}

function drawCareer(member) {
  const scored = member.seats.filter(isScored);
  byId("career").hidden = !scored.length || congresses.length === 1;
  if (byId("career").hidden) return;
  const traces = distinct(scored.map((seat) => seat.party)).map((party) => {
    const shown = scored.filter((seat) => seat.party === party);
    const style = partyStyle(party);
    return {
      type: "scatter", mode: "lines+markers", name: plain(party), marker: { ...style, size: 9 },
      x: shown.map((seat) => seat.congress),
      y: shown.map((seat) => seat.loyalty),
      text: shown.map(hoverText),
      hoverinfo: "text",
      ...(shown.some(hasInterval) && { error_y: { ...loyaltyBars(shown, `${style.color}66`), thickness: 3 } }),
    };
  });
  const every = Math.ceil((45 * congresses.length) / byId("career").clientWidth);
  draw("career", traces, {
    xaxis: axis(data.term, { tickvals: congresses.filter((_, place) => place % every === 0), range: [congresses[0] - 0.5, congresses.at(-1) + 0.5] }),
    yaxis: axis("Loyalty", LOYALTY_AXIS),
    shapes: [TYPICAL_LINE],
  });
}

function listSeats(member) {
  const verdict = (seat) => [
    VERDICTS[seat.verdict] ?? seat.verdict, seat.leans_on_other_terms && `leans on other ${data.terms}`, leaderNote(seat),
  ];
  fillTable("seats", member.seats, [
    [data.term, "", (seat) => (congresses.length > 1 ? seat.congress : "")],
    ["Party", "", (seat) => seat.party],
    ["Loyalty", "number", (seat) => seat.loyalty?.toFixed(1) ?? ""],
    ["95% interval", "number", interval],
    ["Signalled votes", "number", (seat) => seat.signal_votes],
    ["Defections", "number", (seat) => seat.defections],
    ["Expected", "number", (seat) => seat.expected_defections?.toFixed(1) ?? ""],
    ["Verdict", "", (seat) => (data.has_loyalty ? verdict(seat).filter(Boolean).join("; ") : "")],
  ]);
}

function listDefiance(member) {
  const votes = member.seats
    .flatMap((seat) => Array.from({ length: seat.listed }, (_, k) => row(data.defiance, seat.firstDefiance + k)))
    .map((vote) => ({ ...vote, ...row(data.rollcalls, vote.rollcall) }))
    .sort((a, b) => b.expected - a.expected);
  const total = (column) => member.seats.reduce((sum, seat) => sum + seat[column], 0);
  const [signalled, defections] = [total("signal_votes"), total("defections")];
  const listed = votes.length < defections ? "Only the most surprising of each term are listed" : "The most surprising come first";
  byId("defiance-note").textContent = votes.length
    ? `${defections} of their ${signalled} signalled votes. ${listed}. “Expected” is the chance that a ` +
      `co-partisan with this ideal point and a loyalty of 50 would have followed ${data.followed}.`
    : `None of their ${signalled} signalled votes.`;
  fillTable("defiance", votes, [
    [data.term, "", (vote) => (congresses.length > 1 ? vote.congress : "")],
    ["Roll call", "identifier", (vote) => vote.rollnumber],
    ["Date", "whole", (vote) => vote.date ?? ""],
    ["Subject", "prose", (vote) => [vote.bill, vote.question, vote.description].filter(Boolean).join(" · ")],
    ["Voted", "", (vote) => (vote.vote > 0 ? "Yea" : "Nay")],
    ["Party’s defectors", "number", (vote) => `${vote.defiers} of ${vote.voters}`],
    ["Expected", "number", (vote) => (vote.expected > 99 ? ">99%" : vote.expected < 1 ? "<1%" : `${vote.expected}%`)],
  ]);
}

function showMember(member) {
  const { ideal_point: point, ideal_point_sd: sd } = member.seats[0];
  byId("member-name").textContent = member.name;
  byId("member-facts").textContent = [
    affiliation(member),
    member.legislator !== member.name && `id ${member.legislator}`,
    `ideal point ${signed(point)}${sd === null ? "" : ` (sd ${sd.toFixed(2)})`}`,
  ].filter(Boolean).join(" · ");
  drawCareer(member);
  listSeats(member);
  listDefiance(member);
}

function search() {
  const words = searchable(byId("search").value).split(/[\s,]+/).filter(Boolean);
  const wholeWords = (index) => searchKeys[index].split(/[\s,()]+/).filter((word) => words.includes(word)).length;
  const found = [...members.keys()]
    .filter((index) => words.length && words.every((word) => searchKeys[index].includes(word)))
    .sort((a, b) => wholeWords(b) - wholeWords(a))
    .map((index) => members[index]);
  const buttons = found.slice(0, MOST_MATCHES).map((member) =>
    element("button", { onclick: () => showMember(member) }, `${member.name} (${affiliation(member)})`));
  const more = found.length > MOST_MATCHES ? `and ${found.length - MOST_MATCHES} more` : "";
  byId("matches").replaceChildren(...buttons, words.length && !found.length ? "No member matches." : more);
  if (found.length) showMember(found[0]);
}

byId("search").oninput = search;
const memberLinks = document.querySelectorAll("[data-seat]");
for (const link of memberLinks) link.onclick = () => showMember(seats[link.dataset.seat].member);
showMember(seats[memberLinks[0].dataset.seat].member);
