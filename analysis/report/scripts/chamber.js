// One score against another in one term, or the only score by party.

const NAMED_AT_EACH_END = 3;

function chamberFigure(term, seats, across, up) {
  const { panel } = term;
  const parties = [...caucuses(term).keys()];
  const shown = parties.filter((party) => seats.some((seat) => seat.party === party));
  const judged = up?.verdict && seats.some((seat) => intervalOf(seat, up));
  // A map of ideology marks the rebels, who gather at one end of a dimension if that is all their rebellion is.
  const map = up?.dimension && across.dimension && up.era === across.era;
  const loyalty = map && panel.measures.find((one) => one.verdict && [across.column, up.column].includes(one.across));
  const rebel = (seat) => Boolean(loyalty) && !seat.circular && seat[loyalty.verdict] === "rebel";
  const style = (seat) => ({
    ...partyStyle(seat.party, parties), hollow: up?.verdict && seat.circular,
    faint: judged && !seat.circular && seat[up.verdict] === "unclear", ringed: rebel(seat), size: rebel(seat) ? 1.2 : 1,
  });
  const by = up ?? across;
  const named = shown.slice(0, 2).flatMap((party) => {
    const ranked = lowestFirst(seats.filter((seat) => seat.party === party), by);
    return distinct([...ranked.slice(0, NAMED_AT_EACH_END), ...ranked.slice(-NAMED_AT_EACH_END)]);
  });
  const plot = (width) => {
    const height = up ? Math.min(520, 1.25 * width) : 52 + 90 * shown.length;
    const rows = { limits: [shown.length - 0.5, -0.5], ticks: shown.map((party, place) => [place, clipped(partyName(party, panel), 80)]) };
    const { x, y, marks, box } = frame(width, height, measureAxis(across, seats, false), up ? measureAxis(up, seats, false) : rows, up ? 34 : 88);
    const points = seats.map((seat, place) => ({
      seat, x: x(seat[across.column]), y: y(up ? seat[up.column] : shown.indexOf(seat.party) + 0.5 * ((place * 0.618034) % 1) - 0.25),
      tip: seatTip(seat), href: memberAddress(seat.person), label: shortName(seat.person),
    }));
    const labels = pointLabels(points.filter((point) => named.includes(point.seat)), points, box);
    return { height, points, marks: [marks, points.map((point) => marker(point.x, point.y, style(point.seat))), labels] };
  };
  const whose = shown.length > 2 ? "each of the two largest parties" : shown.length > 1 ? "each party" : "the party";
  const subject = up ? `${measureTitle(up, panel)} and ${uncapital(up.verdict ? across.label : measureTitle(across, panel))}` : `${across.label} by party`;
  return figure("chamber", {
    title: joined([map ? `Ideology on dimensions ${across.dimension} and ${up.dimension}` : subject, termName(term)], ", "),
    subtitle: `Each point is a member. The ${NAMED_AT_EACH_END} highest and lowest on ${by.label.toLowerCase()} in ${whose} are named.`,
    key: [
      ...shown.map((party) => [partyName(party, panel), partyStyle(party, parties)]),
      judged && ["Faint: cannot be told from the average", { colour: GREY, faint: true }],
      seats.some((seat) => style(seat).hollow) && ["Hollow: a leader’s circular score", { colour: GREY, hollow: true }],
      seats.some(rebel) && [`Ringed: a rebel ${up.era ? "in two dimensions" : `against ${panel.followed}`}`, { colour: "#c5cbd1", ringed: true }],
    ],
    footnote: ideologyNote([across, up]),
    panel, plot,
  });
}

function chamber() {
  const panel = choosePanel();
  const term = chooseTerm(panel.value);
  const party = chooseParty(term.value, ALL_PARTIES);
  const sitting = term.value.seats.filter((seat) => party.value === null || seat.party === party.value);
  const measures = panel.value.measures.filter((measure) => having(sitting, measure).length);
  const [second, loyalty] = [measures.find(({ dimension }) => dimension === 2), measures.find(({ verdict }) => verdict)];
  const usual = loyalty ?? second ?? measures[0];
  const up = measures.length > 2 ? chooseMeasure(measures, "score", "Up", usual) : { value: measures.length > 1 ? usual : null };
  const others = measures.filter((measure) => measure !== up.value);
  const across = chooseMeasure(others, "across", "Across", others.find(({ column }) => column === up.value?.across));
  const [other, words] = up.value?.dimension && across.value.dimension ? [loyalty, "See loyalty against ideology"] : [second, "See the two-dimensional map"];
  const seats = having(having(sitting, across.value), up.value ?? across.value);
  return [
    html("h2", {}, "The chamber in one chart"),
    controls(panel, term, party, up, across),
    other && html("p", {}, html("a", { id: "other-chart", href: changed({ score: other.column, across: "" }) }, words)),
    note(
      "Choose a point to open that member. Ranking has the same numbers as a table.",
      !measures[0].verdict && "There are no loyalty scores here.",
      seats.length < sitting.length && `Not shown for want of a score: ${sitting.length - seats.length} of ${sitting.length}.`,
    ),
    seats.length && chamberFigure(term.value, seats, across.value, up.value),
  ];
}
