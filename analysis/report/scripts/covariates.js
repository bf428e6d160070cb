// What goes with loyalty: the coefficients of a run's covariates.

// A covariate is in its owner's units, so its coefficient may be of any size.
const SIGNIFICANT = new Intl.NumberFormat("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const significant = (value) => (present(value) ? SIGNIFICANT.format(value).replace("-", "−") : "");

function coefficientsFigure(panel, rows) {
  const scaled = (row, key) => row[key] * row.covariate_sd;
  const plot = (width) => {
    const [height, left] = [26 * rows.length + 56, Math.min(0.4 * width, 12 + Math.max(...rows.map((row) => textWidth(row.covariate))))];
    const limits = extent([0, ...rows.flatMap((row) => ["low", "coefficient", "high"].map((key) => scaled(row, key)))]);
    const across = { title: "Change in pull", limits, ticks: roundTicks(limits, Math.max(5, width / 110)), average: 0 };
    const { x, y, marks } = frame(width, height, across, { limits: [rows.length - 0.5, -0.5], ticks: rows.map((row, place) => [place, clipped(row.covariate, left - 10)]) }, left);
    const estimates = rows.map((row, place) => [
      present(row.low) && line(x(scaled(row, "low")), y(place), x(scaled(row, "high")), y(place), COLOURS[0], { class: "interval", "stroke-width": 2 }),
      marker(x(scaled(row, "coefficient")), y(place), styleAt(0)),
    ]);
    return { height, marks: [marks, estimates] };
  };
  return figure("coefficients", {
    title: `Covariates of loyalty to ${panel.followed}`,
    subtitle: `For one standard deviation of each covariate${panel.intervals ? ", with 95% intervals" : ""}. Right of 0 is more loyal.`,
    panel, plot,
  });
}

function covariates() {
  const chooser = choosePanel();
  const panel = chooser.value;
  const rows = panel.coefficients.filter((row) => present(row.coefficient));
  const number = (key, heading) => ({ key, heading, class: "number", show: (row) => significant(row[key]) });
  return [
    html("h2", {}, "What goes with loyalty"),
    controls(chooser),
    rows.length ? [
      note(
        `Each coefficient compares co-partisans in one ${panel.word} who are alike in ideology and in any other covariates. It shows an association, not a cause.`,
        "It is a change in pull: near the party’s average, 0.1 is about 4 points of loyalty. The members’ scores include these differences.",
      ),
      coefficientsFigure(panel, rows),
      table("coefficients", rows, [
        { key: "covariate", heading: "Covariate", class: "name" },
        number("coefficient", "For one unit"),
        {
          ...number("low", "95% interval"), show: (row) => `${significant(row.low)} to ${significant(row.high)}`,
          saved: ["low", "high", "sd"].map((key) => [key, (row) => row[key]]),
        },
        { key: "reading", heading: "More of it goes with" },
        number("covariate_sd", "Its standard deviation"),
        followedColumn(panel),
      ], { file: fileName(panel, "coefficients") }),
    ] : html("p", { class: "notice" }, `There are no coefficients for loyalty to ${panel.followed}, since it has no scores.`),
  ];
}
