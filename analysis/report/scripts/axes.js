// Scales, axes and markers.

const COLOURS = ["#1f66a8", "#d1492e", "#009e73", "#b8860b", "#8e5fb5", "#3aa6c9", "#cc79a7", "#555555"];
const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0Z", "M0-5 5 0 0 5-5 0Z", "M-3.6-3.6h7.2v7.2h-7.2Z", "M0-5 4.8 3.8h-9.6Z", "M0 5 4.8-3.8h-9.6Z",
];
const styleAt = (place) => ({ colour: COLOURS[place % COLOURS.length], shape: SHAPES[place % SHAPES.length] });

// Blue and red are kept for D and R wherever either is among the parties.
function partyStyle(party, parties) {
  const order = parties.includes("D") || parties.includes("R") ? distinct(["D", "R", ...parties]) : parties;
  return styleAt(order.indexOf(party));
}

function marker(x, y, { colour, shape = SHAPES[0], hollow, faint, ringed, size = 1 }) {
  return svg("path", {
    class: "marker", d: shape, transform: `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${size})`, opacity: faint ? 0.3 : 0.9,
    fill: hollow ? "white" : colour, stroke: (hollow && colour) || (ringed && INK), "stroke-width": (hollow || ringed) && 1.5,
  });
}

const linear = ([low, high], [from, to]) => (value) => from + ((value - low) / (high - low)) * (to - from);
const line = (x1, y1, x2, y2, stroke, more) => svg("line", { x1, y1, x2, y2, stroke, ...more });

function extent(values) {
  const [low, high] = values.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [Infinity, -Infinity]);
  const room = 0.05 * (high - low) || 0.5;
  return [low - room, high + room];
}

// Round values within the limits, as [value, label].
function roundTicks([low, high], count, leastStep = 0) {
  const rough = Math.max((high - low) / count, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough);
  const first = Math.ceil(low / step);
  const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, k) => [(first + k) * step, decimal((first + k) * step, digits)]);
}

// An axis of ideology spans at least one standard deviation, so that a small move looks small.
function measureAxis(measure, seats, withIntervals = true) {
  const [low, high] = extent(seats.flatMap((seat) => (withIntervals && intervalOf(seat, measure)) || seat[measure.column]));
  const room = measure.dimension ? Math.max(0, 1 - (high - low)) / 2 : 0;
  const limits = measure.limits ?? [low - room, high + room];
  const quarters = measure.limits && [0, 1, 2, 3, 4].map(linear([0, 4], limits)).map((value) => [value, decimal(value)]);
  return { title: measure.label, limits, ticks: quarters, average: measure.average };
}

// Each axis has a `title` and `limits`, and may have `ticks`, the least `step` between them, and an `average` to mark.
function frame(width, height, across, up, left = 34) {
  const [right, top, bottom] = [width - 14, up.title ? 30 : 6, height - 46];
  const [x, y] = [linear(across.limits, [left + 6, right]), linear(up.limits, [bottom, top])];
  const grid = (axis, value) => (value === axis.average ? ["#8a939c", { "stroke-dasharray": "3 3" }] : ["#e9ecef"]);
  const marks = [
    (across.ticks ?? roundTicks(across.limits, (right - left) / 70, across.step)).map(([value, label]) => [
      line(x(value), top, x(value), bottom + 4, ...grid(across, value)),
      text(label, Math.min(x(value), width - textWidth(label) / 2), bottom + 19, { class: "tick", "text-anchor": "middle", fill: GREY }),
    ]),
    (up.ticks ?? roundTicks(up.limits, (bottom - top) / 36, up.step)).map(([value, label]) => [
      line(left, y(value), right, y(value), ...grid(up, value)),
      text(label, left - 6, y(value) + 4, { "text-anchor": "end", fill: GREY }),
    ]),
    text(across.title, (left + right) / 2, height - 9, { "text-anchor": "middle" }),
    up.title && text(up.title, 0, 13),
  ];
  return { x, y, marks, box: { left, right: width, top: top - 12, bottom: bottom + 6 } };
}
