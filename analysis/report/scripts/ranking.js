// One party in one term, in order. Parties and terms are never pooled, since a score is a standing within one.

function ranking() {
  const panel = choosePanel();
  const term = chooseTerm(panel.value);
  const [party, chosen] = [chooseParty(term.value), chooseMeasure(panel.value.measures)];
  const [measure, seats] = [chosen.value, caucuses(term.value).get(party.value)];
  const ranked = lowestFirst(seats, measure);
  const title = joined([partyName(party.value, panel.value), termName(term.value)], ", ");
  const columns = [
    { ...termColumn(panel.value), heading: "" },
    { key: "party" },
    { key: "rank", heading: "Rank", digits: 0, value: (seat) => rankOf(seat, measure) },
    memberColumn,
    { ...scoreColumn(measure), order: (seat) => (rankOf(seat, measure) ? -rankOf(seat, measure) : null) },
    intervalColumn(measure),
    ...furtherColumns(panel.value, measure),
  ];
  return [
    html("h2", {}, title),
    controls(panel, term, party, chosen),
    ranked.length ? note(
      `${measureTitle(measure, panel.value)}. Rank 1 is the ${measure.ends[1].toLowerCase()} of ${ranked.length}; choose a heading to sort by it.`,
      intervalOf(ranked[0], measure) && "Where intervals overlap widely, the order could be the other way round.",
      leaningNote(seats, measure),
      survivalNote(term.value, party.value, measure),
    ) : html("p", { class: "notice" }, `In this ${panel.value.word} these members have no score to rank for ${uncapital(measureTitle(measure, panel.value))}.`),
    table("ranking", seats, columns, { sort: measure.column, file: fileName(panel.value, title) }),
  ];
}
