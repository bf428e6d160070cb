// A term's roll calls, positions and defections, which are unpacked when first needed.

const votesId = (term) => `votes-${term.panel.principal}${term.number}`;
const hasVotes = (term) => Boolean(byId(votesId(term)));
const thinned = () => byId("thinned") && html("p", { class: "notice" }, byId("thinned").textContent);

function votesOf(term) {
  return (term.votes ??= unpack(votesId(term)).then((packed) => {
    const rollcalls = records(packed.rollcalls).map((rollcall, place) => ({ ...rollcall, place, term, positions: [] }));
    const positions = records(packed.positions).map((position) => ({ ...position, term, rollcall: rollcalls[position.row] }));
    for (const position of positions) position.rollcall.positions.push(position);
    // The defections that pass `wanted(row, column)`, in the matrix of roll calls by seats.
    const defections = (wanted) => {
      const found = [];
      let cell = 0;
      packed.gaps.forEach((gap, place) => {
        cell += gap;
        const [row, column] = [Math.floor(cell / term.seats.length), cell % term.seats.length];
        if (!wanted(row, column)) return;
        const position = rollcalls[row].positions.find(({ bloc }) => bloc === packed.blocs[column]);
        found.push({ ...position, seat: term.seats[column], chance: packed.chances[place] });
      });
      return found;
    };
    return { rollcalls, positions, defections };
  }));
}

const blocName = ({ party, group, term }) => joined([partyName(party, term.panel), group && `(${group})`], " ");
const side = (direction) => (direction > 0 ? "Yea" : "Nay");
const subjectOf = (rollcall) => joined([rollcall.bill, rollcall.description], ": ") || rollcall.question ||
  `${rollcall.term.panel.voteview ? "Voteview no." : "Roll call"} ${rollcall.rollnumber}`;
const rollcallAddress = ({ term, rollnumber }) => viewAddress("rollcalls", { term: term.number, rollcall: rollnumber });
const officialName = (panel) => (panel.chamber === "US Senate" ? "Senate’s no." : "Clerk’s no.");
const officialNumber = ({ clerk_rollnumber: number, session }) => (number ? joined([number, session && `(session ${session})`], " ") : "");

function rollcallLink({ term, rollnumber }, words) {
  const chamber = term.panel.chamber === "US Senate" ? "S" : "H";
  return voteviewLink(`rollcall/R${chamber}${String(term.number).padStart(3, "0")}${encodeURIComponent(rollnumber.padStart(4, "0"))}`, words);
}

const fromRollcall = (key) => [key, ({ rollcall }) => rollcall[key] || null];
const subjectColumn = {
  key: "subject", heading: "Roll call", class: "prose", value: ({ rollcall }) => subjectOf(rollcall),
  show: ({ rollcall }) => [
    html("a", { href: rollcallAddress(rollcall) }, subjectOf(rollcall)),
    rollcall.question !== subjectOf(rollcall) && html("small", {}, rollcall.question),
  ],
  saved: ["bill", "question", "description"].map(fromRollcall),
};

const numberColumns = (panel) => [
  { key: "date", heading: "Date", class: "whole", value: ({ rollcall }) => rollcall.date },
  {
    key: "clerk", heading: officialName(panel), class: "number", value: ({ rollcall }) => officialNumber(rollcall),
    order: ({ rollcall, term }) => 1e6 * term.number + rollcall.place, saved: ["session", "clerk_rollnumber"].map(fromRollcall),
  },
  {
    key: panel.voteview ? "voteview_rollnumber" : "rollnumber", heading: panel.voteview ? "Voteview no." : "Id", class: "number",
    value: ({ rollcall }) => rollcall.rollnumber,
    show: ({ rollcall }) => (panel.voteview ? rollcallLink(rollcall, rollcall.rollnumber) : rollcall.rollnumber),
  },
];

const defectorsColumn = {
  key: "defectors", heading: "Party’s defectors", class: "number", show: ({ defectors, voters }) => `${defectors} of ${voters}`,
  saved: ["defectors", "voters"].map((key) => [key, (position) => position[key]]),
};
const evidenceColumn = {
  key: "evidence", heading: "Evidence", show: ({ evidence }) => data.evidence[evidence][0],
  saved: ["evidence", "speech"].map((key) => [key, (position) => position[key]]),
};
const chanceColumn = {
  key: "chance", heading: "Chance of following", class: "number", saved: [["percent_chance_of_following", ({ chance }) => chance]],
  show: ({ chance }) => (chance > 99 ? ">99%" : chance < 1 ? "<1%" : `${chance}%`),
};
const CHANCE = "The chance of following is that of an average co-partisan with the same ideology, given how the chamber voted, so a high one marks a surprise.";

// `seats` are one person's, under one principal.
async function defections(seats) {
  const [{ person, term: { panel } }, signalled] = [seats[0], total(seats, "signal_votes")];
  if (!signalled || !panel.terms.some(hasVotes)) return null;
  const terms = distinct(seats.map((seat) => seat.term)).filter(hasVotes);
  const votes = (await Promise.all(terms.map(votesOf))).flatMap((all, place) =>
    all.defections((_, column) => terms[place].seats[column].person === person));
  return [
    html("h3", {}, `Votes against ${panel.followed}`),
    html("p", { id: "defections-note", class: "note" },
      `${decimal(total(seats, "defections"))} of their ${decimal(signalled)} votes on which there was a position. `, votes.length && CHANCE),
    thinned(),
    votes.length && table("defections", votes, [
      subjectColumn, chanceColumn, { key: "voted", heading: "Voted", value: ({ direction }) => side(-direction) }, defectorsColumn,
      termColumn(panel), ...numberColumns(panel), evidenceColumn, followedColumn(panel),
    ], { sort: "-chance", limit: 20, file: fileName(panel, person.name, "defections") }),
  ];
}
