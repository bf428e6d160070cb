// Each statistic's placebo distribution, with the value for the real positions.

for (const [place, chart] of document.querySelectorAll(".histogram").entries()) {
  const real = Number(chart.dataset.real);
  const placebos = chart.dataset.placebos.split(" ").filter(Boolean).map(Number);
  chart.id = `placebo-${place + 1}`;
  draw(chart.id, [{ type: "histogram", x: placebos, marker: { color: "#aab2ba" }, hoverinfo: "x+y" }], {
    xaxis: axis("", { showgrid: false, nticks: 5, tickangle: 0 }),
    yaxis: axis("Placebos", { nticks: 4 }),
    margin: { l: 45, r: 20, t: 22, b: 25 },
    bargap: 0.05,
    shapes: [{ type: "line", x0: real, x1: real, yref: "paper", y0: 0, y1: 1, line: { color: "#a3336b", width: 2 } }],
    annotations: [{ x: real, yref: "paper", y: 1, yanchor: "bottom", text: "real", showarrow: false }],
  });
}
