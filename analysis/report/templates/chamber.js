// Ideology against loyalty in one Congress, or ideology by party where it has no scores.

function partyTrace(party, shown, y) {
  const { color, symbol } = partyStyle(party);
  const faint = (seat) => seat.verdict === "unclear" && !seat.circular;
  return {
    type: "scatter", mode: "markers", name: plain(party), legendgroup: party, showlegend: false,
    x: shown.map((seat) => seat.ideal_point),
    y: shown.map(y),
    text: shown.map(hoverText),
    hoverinfo: "text",
    customdata: shown.map((seat) => seat.index),
    marker: {
      color, size: 8, line: { width: shown.map((seat) => (seat.circular ? 1.5 : 0)) },
      symbol: shown.map((seat) => (seat.circular && isScored(seat) ? `${symbol}-open` : symbol)),
      opacity: shown.map((seat) => (faint(seat) ? 0.35 : 0.9)),
    },
  };
}

// A legend copies its trace's first point, which may be faint or hollow.
const legendEntry = (party) => ({
  type: "scatter", mode: "markers", name: plain(party), legendgroup: party, x: [null], y: [null],
  marker: { ...partyStyle(party), size: 9 },
});

function namedExtremes(scored) {
  const ranked = scored.filter((seat) => !seat.circular).sort((a, b) => a.loyalty - b.loyalty);
  const named = [];
  const points = scored.map((seat) => seat.ideal_point);
  const letterWidth = (9 * (Math.max(...points) - Math.min(...points))) / (byId("scatter").clientWidth - 100);
  const label = (seat) => seat.member.name.split(",")[0].slice(0, 24);
  const near = (a, b) => Math.abs(a.loyalty - b.loyalty) < 5 &&
    Math.abs(a.ideal_point - b.ideal_point) < (letterWidth * (label(a).length + label(b).length)) / 2;
  for (const seat of [...ranked.slice(0, 5), ...ranked.slice(-5).reverse()]) {
    if (!named.some((other) => near(seat, other))) named.push(seat);
  }
  return named.map((seat) => ({
    x: seat.ideal_point, y: seat.loyalty, text: plain(label(seat)),
    showarrow: false, yshift: seat.loyalty < 50 ? -12 : 12, font: { size: 11, color: "#5d6772" },
  }));
}

function drawLoyalty(sitting, scored) {
  const parties = partyOrder.filter((party) => scored.some((seat) => seat.party === party));
  const traces = parties.map((party) => {
    const shown = scored.filter((seat) => seat.party === party);
    const bars = byId("intervals").checked && { error_y: loyaltyBars(shown, `${partyStyle(party).color}40`) };
    return { ...partyTrace(party, shown, (seat) => seat.loyalty), ...bars };
  });
  const unscored = sitting.length - scored.length;
  byId("scatter-note").textContent = [
    scored.some(hasInterval) && "Solid points are rebels and loyalists; faint ones are unclear.",
    scored.some((seat) => seat.circular) && "Hollow ones are leaders’ circular scores.",
    unscored && `Not shown for want of a score: ${unscored} of ${sitting.length}.`,
  ].filter(Boolean).join(" ");
  return draw("scatter", [...traces, ...parties.map(legendEntry)], {
    xaxis: axis("Ideal point"),
    yaxis: axis("Loyalty", LOYALTY_AXIS),
    shapes: [TYPICAL_LINE],
    annotations: namedExtremes(scored),
    showlegend: true,
    legend: { tracegroupgap: 0, orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  });
}

function drawIdeology(sitting) {
  const parties = partyOrder.filter((party) => sitting.some((seat) => seat.party === party));
  const jitter = (seat) => 0.6 * ((seat.index * 0.618034) % 1) - 0.3;
  const traces = parties.map((party, place) =>
    partyTrace(party, sitting.filter((seat) => seat.party === party), (seat) => place + jitter(seat)));
  byId("scatter-note").textContent = "There are no loyalty scores here, so the chart shows ideology by party.";
  return draw("scatter", traces, {
    xaxis: axis("Ideal point"),
    yaxis: axis("Party", {
      tickvals: [...parties.keys()], ticktext: parties.map(plain), range: [parties.length - 0.5, -0.5],
    }),
  });
}

function showCongress() {
  const sitting = seats.filter((seat) => seat.congress === Number(byId("congress").value));
  const scored = sitting.filter(isScored);
  return scored.length ? drawLoyalty(sitting, scored) : drawIdeology(sitting);
}

const congresses = distinct(data.seats.congress);
byId("congress").append(...congresses.map((congress) => new Option(congress)));
byId("congress").value = (seats.findLast(isScored) ?? seats.at(-1)).congress;
byId("congress").onchange = byId("intervals").onchange = showCongress;
showCongress().then((chart) => chart.on("plotly_click", ({ points }) => {
  showMember(seats[points[0].customdata].member);
  byId("members").scrollIntoView();
}));
