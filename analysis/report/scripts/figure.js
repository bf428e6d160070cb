// A figure is one SVG with its title, key and source, so that what is saved is what was seen.
//
// `plot(width)` gives its `height`, its `marks`, and any `points` ({x, y, tip, href}) that answer the pointer.
// An entry of `key` is [words, the style of a `marker`].

const FONT = "Helvetica, Arial, sans-serif";
const INK = "#1d2329";
const SAVED_WIDTH = 800;
const ruler = html("canvas").getContext("2d");

function textWidth(words, size = 12, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(words).width;
}

function clipped(words, width) {
  const letters = [...words].slice(0, 200);
  if (textWidth(words) <= width) return words;
  while (letters.length && textWidth(`${letters.join("")}…`) > width) letters.pop();
  return `${letters.join("")}…`;
}

const text = (words, x, y, attributes) => svg("text", { x, y, ...attributes }, words);

function wrapped(words, width, size, weight) {
  const lines = [];
  for (const word of words.split(/\s+/)) {
    if (lines.length && textWidth(`${lines.at(-1)} ${word}`, size, weight) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

function sourceLine(panel, estimated) {
  return joined([
    data.simulated && "Simulated data.",
    !data.converged && "The fit has not converged.",
    estimated && !panel.intervals && "Best guesses, without intervals.",
    `Source: party-loyalty ${data.version}, after Ramey (2026)${panel.voteview ? "; votes from Voteview" : ""}.`,
    panel.labelled && "Leaders’ positions are model-labelled.",
  ], " ");
}

function picture({ title, subtitle, key = [], footnote, panel, estimated = true, plot }, width, margin = 0) {
  const parts = [];
  let y = 0;
  const paragraph = (words, size, fill, weight = "normal") => {
    const lines = wrapped(words, width, size, weight).map((line) => svg("tspan", { x: 0, y: (y += 1.35 * size) }, `${line} `));
    parts.push(svg("text", { "font-size": size, "font-weight": weight, fill }, lines));
  };
  paragraph(title, 16, INK, "bold");
  if (subtitle) paragraph(subtitle, 12.5, GREY);
  let x = Infinity;
  for (const [words, style] of key.filter(Boolean)) {
    const label = clipped(words, width - 16);
    if (x + 16 + textWidth(label) > width) [x, y] = [0, y + 20];
    parts.push(svg("g", { class: "key" }, marker(x + 5, y - 4, style), text(label, x + 15, y)));
    x += 32 + textWidth(label);
  }
  const top = y + 12;
  const { height, marks, points = [] } = plot(width);
  parts.push(svg("g", { class: "plot", transform: `translate(0 ${top})` }, marks));
  y = top + height + 4;
  paragraph(joined([footnote, sourceLine(panel, estimated)], " "), 11, GREY);
  const box = { x: -margin, y: -margin, width: width + 2 * margin, height: Math.ceil(y) + 6 + 2 * margin };
  const node = svg(
    "svg",
    { width: box.width, height: box.height, viewBox: Object.values(box).join(" "), "font-family": FONT, "font-size": 12, fill: INK, role: "group", "aria-label": title },
    svg("rect", { ...box, fill: "white" }), parts,
  );
  return { node, points: points.map((point) => ({ ...point, y: point.y + top })) };
}

function answerPointer(node, points, tip) {
  const nearest = (event) => {
    const corner = node.getBoundingClientRect();
    const distance = (point) => Math.hypot(corner.x + point.x - event.clientX, corner.y + point.y - event.clientY);
    return points.filter((point) => distance(point) < 14).sort((a, b) => distance(a) - distance(b))[0];
  };
  node.onpointermove = (event) => {
    const point = !event.target.closest("a") && nearest(event);
    tip.hidden = !point;
    node.style.cursor = point?.href ? "pointer" : "";
    if (!point) return;
    tip.textContent = point.tip;
    tip.style.left = `${Math.max(0, Math.min(point.x + 12, node.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${point.y + 14}px`;
  };
  node.onpointerleave = () => (tip.hidden = true);
  node.onclick = (event) => {
    const href = !event.target.closest("a") && nearest(event)?.href;
    if (href) go(href);
  };
}

function figure(name, content) {
  const tip = html("div", { class: "tip", hidden: true });
  const saved = () => picture(content, SAVED_WIDTH, 20).node;
  const node = html("figure", { id: `${name}-figure` }, svg("svg"), tip, html(
    "div", { class: "actions" },
    html("button", { class: "svg", onclick: () => save(svgFile(saved()), `${content.title}.svg`) }, "Save as SVG"),
    html("button", { class: "png", onclick: async () => save(await pngFile(saved()), `${content.title}.png`) }, "Save as PNG"),
  ));
  let drawnAt = 0;
  node.draw = () => {
    if (!node.clientWidth || node.clientWidth === drawnAt) return;
    const drawn = picture(content, (drawnAt = node.clientWidth));
    node.firstChild.replaceWith(drawn.node);
    answerPointer(drawn.node, drawn.points, tip);
  };
  return node;
}

// A figure can be drawn only once the page has given it a width.
const drawFigures = () => document.querySelectorAll("figure").forEach((node) => node.draw());
