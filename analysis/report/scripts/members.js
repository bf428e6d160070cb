// The member search, and the careers of those chosen.

const particulars = (person) => joined([affiliation(person.seats), service(person), person.id !== person.name && `id ${person.id}`], " · ");

// Tells a person from any namesake among `others`.
function fullLabel(person, others) {
  const label = (one, dated) => `${one.name} (${joined([affiliation(one.seats), dated && service(one)], ", ")})`;
  const namesakes = others.filter((other) => other !== person && other.name === person.name);
  const twins = namesakes.some((other) => label(other, true) === label(person, true));
  return label(person, namesakes.length) + (twins ? `, id ${person.id}` : "");
}

function matches(query, chosen) {
  const { found, exact } = findPeople(query);
  const status = (words) => html("p", { role: "status" }, words);
  if (!found.length) return status("No member matches.");
  const add = (person) => html("button", {
    class: "add", "aria-label": `Add ${person.name} to the comparison`,
    onclick: () => go(viewAddress("members", { member: distinct([...chosen, person]).map((one) => one.id), score: state().get("score") })),
  }, "Compare");
  const name = (person) => [html("a", { href: memberAddress(person) }, person.name), html("small", {}, particulars(person))];
  return [
    status(exact ? `${counted(found.length, "member")} found.` : "Nobody has that whole name. These share a part of it."),
    table("matches", found, [
      { key: "name", heading: "Member", class: "name", show: name },
      chosen.length && { key: "add", heading: "Add", class: "number", value: () => 0, show: add, saved: [] },
      { key: "party", value: (person) => affiliation(person.seats) },
      { key: "served", value: service },
      { key: "id" },
    ], { limit: 20 }),
  ];
}

function careerTable(name, seats, several) {
  const { panel } = seats[0].term;
  const [measure] = panel.measures;
  const standing = (seat) => rankOf(seat, measure) && html(
    "a", { href: rankingAddress(seat.term, seat.party) },
    `${rankOf(seat, measure)} of ${lowestFirst(caucuses(seat.term).get(seat.party), measure).length}`,
  );
  return [
    html("h3", {}, data.panels.length > 1 ? panel.title : `By ${panel.word}`),
    having(seats, measure).length && note(`Rank 1 is the ${measure.ends[1].toLowerCase()}.`, leaningNote(seats, measure)),
    table(name, seats, [
      { ...memberColumn, heading: several && "Member" },
      termColumn(panel),
      { key: "party", heading: "Party" },
      scoreColumn(measure),
      intervalColumn(measure),
      { key: "rank", heading: "Rank in party", class: "number", value: (seat) => rankOf(seat, measure), show: standing },
      ...furtherColumns(panel, measure),
    ], { file: fileName(panel, several ? "careers" : seats[0].person.name, panel.chamber) }),
  ];
}

function introduction(person) {
  const ids = distinct(person.seats.filter((seat) => seat.term.panel.voteview).map((seat) => seat.legislator));
  const links = ids.map((id) => [" · ", voteviewLink(`person/${encodeURIComponent(id)}`, ids.length > 1 ? `Voteview ${id}` : "Voteview")]);
  return [html("h2", { id: "member-name" }, person.name), html("p", { id: "member-facts", class: "quiet" }, particulars(person), links)];
}

function chips(chosen) {
  const without = (person) => change({ member: chosen.filter((other) => other !== person).map((other) => other.id) });
  return html("ul", { class: "chips" }, chosen.map((person) => html(
    "li", {}, html("a", { href: memberAddress(person) }, fullLabel(person, chosen)),
    html("button", { "aria-label": `Remove ${person.name}`, onclick: () => without(person) }, "×"),
  )));
}

async function careers(chosen) {
  const principal = choosePrincipal();
  const seats = chosen.flatMap((person) => person.seats).filter((seat) => principal.value.includes(seat.term.panel));
  const byPanel = grouped(seats, (seat) => seat.term.panel);
  const measure = chooseMeasure(byColumn([...byPanel.keys()].flatMap((panel) => panel.measures)));
  const unscored = chosen.filter((person) => !having(seats, measure.value).some((seat) => seat.person === person));
  const lacking = uncapital(byPanel.size > 1 ? measure.value.label : measureTitle(measure.value, seats[0].term.panel));
  const why = seats[0].term.panel.principal ? "A score needs positions that are addressed to the member, and to enough of their party to compare with."
    : "A score needs a party that takes positions and is large enough to compare with, so independents seldom have one.";
  return [
    chosen.length === 1 ? introduction(chosen[0]) : [html("h2", {}, `${chosen.length} careers`), chips(chosen)],
    unscored.length && html("p", { class: "notice" }, `There is no score for ${unscored.map(({ name }) => name).join(" or ")} on ${lacking}. `,
      measure.value.column === "loyalty" && why),
    controls(principal, seats[0].term.panel.terms.length > 1 && measure),
    careerFigures(chosen, seats, measure.value),
    [...byPanel.values()].map((own, place) => careerTable(`seats-${place + 1}`, own, chosen.length > 1)),
    chosen.length === 1 && (await defections(seats)),
  ];
}

async function members() {
  const asked = distinct(state().getAll("member"));
  const chosen = asked.map((id) => personById.get(id)).filter(Boolean);
  const missing = asked.filter((id) => !personById.has(id));
  const hint = note(`Search the ${decimal(people.length)} members. Once one is open, search again to compare careers.`);
  const resting = [
    missing.length && html("p", { class: "notice" }, `Nobody in this report has the id ${missing.join(" or ")}.`),
    chosen.length ? await careers(chosen) : hint,
  ];
  const label = chosen.length ? "Find another member, or one to compare" : "Find a member";
  const box = searchBox(label, "Name, state code or id", (query) => (query ? matches(query, chosen) : resting));
  box.input.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) box.results.querySelector("#matches-table td a")?.click();
  };
  return [html("h2", { class: chosen.length && "unseen" }, "Members"), controls(box), box.results];
}
