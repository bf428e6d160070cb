// Where the rebellions of a term were, and who joined one.

function rebellionsFigure(term, rollcalls, positions, query) {
  const { panel } = term;
  const parties = [...caucuses(term).keys()];
  const dated = rollcalls.every(({ date }) => /^\d{4}-\d\d-\d\d/.test(date) && Date.parse(date.slice(0, 10)));
  const when = ({ date, place }) => (dated ? Date.parse(date.slice(0, 10)) : place + 1);
  const plot = (width) => {
    const limits = extent(rollcalls.map(when));
    const across = dated ? { title: "Date", limits, ticks: monthTicks(limits, width / 90) } : { title: "Roll calls with a position, in order", limits, step: 1 };
    const most = positions.reduce((high, { defectors }) => Math.max(high, defectors), 1);
    const { x, y, marks } = frame(width, 290, across, { title: "Defectors", limits: [0, 1.05 * most], step: 1 });
    const points = positions.map((position) => ({
      position, x: x(when(position.rollcall)), y: y(position.defectors), href: rollcallAddress(position.rollcall),
      tip: joined([
        `${blocName(position)}: ${position.defectors} of ${position.voters} defected`,
        position.rollcall.date, subjectOf(position.rollcall),
      ], "\n"),
    }));
    const size = points.length > width / 2 ? 0.55 : 1;
    const dots = points.map((point) => marker(point.x, point.y, { ...partyStyle(point.position.party, parties), size }));
    return { height: 290, points, marks: [marks, dots] };
  };
  return figure("rebellions", {
    title: joined([`Votes against ${panel.followed}`, termName(term)], ", "),
    subtitle: joined([
      "Each point is one party on one roll call on which some of it defected.",
      query && `Only roll calls that match “${query}”.`, byId("thinned") && "Smaller rebellions are left out.",
    ], " "),
    key: parties.filter((party) => positions.some((position) => position.party === party)).map((party) => [partyName(party, panel), partyStyle(party, parties)]),
    panel, estimated: false, plot,
  });
}

function monthTicks(limits, count) {
  const [first, last] = limits.map((time) => new Date(time)).map((day) => 12 * day.getUTCFullYear() + day.getUTCMonth());
  const step = [1, 3, 6].find((months) => (last - first) / months <= count) ?? 12 * Math.ceil((last - first) / count / 12);
  const words = new Intl.DateTimeFormat("en-US", { month: "short", year: "numeric", timeZone: "UTC" });
  const ticks = [];
  for (let month = step * Math.ceil((first + 1) / step); month <= last; month += step) ticks.push(Date.UTC(Math.floor(month / 12), month % 12));
  return ticks.map((time) => [time, words.format(time)]);
}

function rebellions(term, rollcalls, positions, query) {
  const asked = wordsOf(query);
  const fits = (rollcall) => {
    rollcall.words ??= wordsOf(joined(["bill", "question", "description", "date", "rollnumber", "clerk_rollnumber"].map((key) => rollcall[key]), " "));
    // "H.R. 8" is on file as HR8.
    return rollcall.words.includes(asked.join("")) || asked.every((word) => rollcall.words.some((own) => (/\d/.test(word) ? own === word : own.startsWith(word))));
  };
  const found = positions.filter(({ rollcall }) => !asked.length || fits(rollcall));
  if (!found.length) return html("p", { role: "status" }, "No roll call with a position matches.");
  const defied = found.filter(({ defectors }) => defectors);
  return [
    defied.length && rebellionsFigure(term, rollcalls, defied, query),
    table("rebellions", found, [
      { ...termColumn(term.panel), heading: "" }, subjectColumn, { key: "party", heading: "Party" }, { key: "group", heading: "Group" }, defectorsColumn,
      { key: "position", heading: "Position", value: ({ direction }) => side(direction) }, ...numberColumns(term.panel), evidenceColumn, followedColumn(term.panel),
    ], { sort: "-defectors", limit: 25, file: fileName(term.panel, "rebellions", termName(term)) }),
  ];
}

function oneRollcall(rollcall, votes, chooser) {
  const { term } = rollcall;
  const { panel } = term;
  const official = officialNumber(rollcall) && `${officialName(panel)} ${officialNumber(rollcall)}`;
  const own = panel.voteview ? rollcallLink(rollcall, `Voteview no. ${rollcall.rollnumber}`) : `id ${rollcall.rollnumber}`;
  const defectors = votes.defections((row) => row === rollcall.place).map((vote) => ({ ...vote.seat, chance: vote.chance, bloc: vote.bloc }));
  const party = (position, place) => {
    const [kind, how] = data.evidence[position.evidence];
    const seats = defectors.filter((seat) => seat.bloc === position.bloc);
    return html(
      "div", { class: "position" },
      html("h3", {}, `${blocName(position)}: ${position.defectors} of ${position.voters} defected`),
      html("p", {}, `The position${data.panels.length > 1 ? ` of ${panel.followed}` : ""} was ${side(position.direction)}.`),
      note(`Evidence: ${kind}.`, how, position.speech && `Speaker and source: ${position.speech}.`),
      seats.length && table(`defectors-${place + 1}`, seats, [memberColumn, { key: "party" }, chanceColumn, ...panel.measures.map(scoreColumn), followedColumn(panel)],
        { sort: "-chance", limit: 25, file: fileName(panel, "defectors", position.party, termName(term), rollcall.rollnumber) }),
    );
  };
  return [
    html("p", {}, html("a", { href: viewAddress("rollcalls", { term: term.number }) }, `← All roll calls of this ${panel.word}`)),
    html("h2", {}, subjectOf(rollcall)),
    html("p", { id: "rollcall-facts", class: "quiet" },
      joined([rollcall.question !== subjectOf(rollcall) && rollcall.question, rollcall.date, termName(term), official, " "], " · "), own),
    controls(chooser),
    [...rollcall.positions].sort((a, b) => b.defectors - a.defectors).map(party),
    defectors.length && note(CHANCE, leaningNote(defectors, panel.measures[0])),
  ];
}

async function rollcalls() {
  const panel = choosePanel();
  const term = chooseTerm(panel.value, hasVotes);
  const votes = hasVotes(term.value) ? await votesOf(term.value) : { rollcalls: [], positions: [] };
  const asked = state().get("rollcall");
  const rollcall = votes.rollcalls.find(({ rollnumber }) => rollnumber === asked);
  if (rollcall) return oneRollcall(rollcall, votes, panel);
  if (asked !== null) history.replaceState(null, "", changed({ rollcall: "" }));
  const party = chooseParty(term.value, ALL_PARTIES);
  const positions = votes.positions.filter((position) => party.value === null || position.party === party.value);
  const box = searchBox("Find a roll call", "Bill, words, date or number", (query) => rebellions(term.value, votes.rollcalls, positions, query));
  return [
    html("h2", {}, "Where the rebellions were"),
    asked !== null && html("p", { class: "notice" }, `This page lists no roll call ${asked} with a position of ${panel.value.followed} in this ${panel.value.word}.`),
    controls(panel, term, party, box), thinned(), box.results,
  ];
}
