// Name points on a chart. A name that has no room moves further off, on a line; none is dropped.

const PLACES = [9, 20, 34, 50, 70, 95, 125].flatMap((reach) =>
  [0, 6, 3, 9, 1, 5, 7, 11, 2, 4, 8, 10].map((hour) => [reach, Math.cos((hour * Math.PI) / 6), Math.sin((hour * Math.PI) / 6)]));

// Each of `named` is a point with a `label`. `points` are to be kept clear if possible.
function pointLabels(named, points, bounds) {
  const taken = [];
  return named.map((point) => {
    const words = clipped(point.label, 130);
    const half = textWidth(words, 11) / 2 + 2;
    const places = PLACES.map(([reach, dx, dy]) => {
      const end = { x: point.x + reach * dx, y: point.y + reach * dy };
      const [x, y] = [end.x + half * (Math.abs(dx) < 0.1 ? 0 : Math.sign(dx)), end.y + 6 * dy];
      const covers = (other, wide, tall) => Math.abs(other.x - x) < half + wide && Math.abs(other.y - y) < tall;
      const outside = x - half < bounds.left || x + half > bounds.right || y - 6 < bounds.top || y + 6 > bounds.bottom;
      const clashes = taken.filter((other) => covers(other, other.half, 14)).length;
      const hidden = points.filter((other) => covers(other, 3, 9)).length + 5 * named.filter((other) => covers(other, 3, 9)).length;
      return { x, y, half, end, cost: 1e5 * outside + 1e4 * clashes + 25 * hidden + reach };
    });
    const best = places.reduce((a, b) => (b.cost < a.cost ? b : a));
    taken.push(best);
    return [
      line(point.x, point.y, best.end.x, best.end.y, GREY, { "stroke-width": 0.7 }),
      svg("a", { href: point.href }, text(words, best.x, best.y + 4, {
        class: "label", "text-anchor": "middle", "font-size": 11, stroke: "white", "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke",
      })),
    ];
  });
}
