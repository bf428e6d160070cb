// Save a table as CSV, and a figure as SVG or PNG.

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name.replace(/[^\p{L}\p{N}.]+/gu, "-").slice(-120) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Text that a spreadsheet would run gets a leading apostrophe.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

function saveCsv(rows, name) {
  const lines = rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  save(new Blob(["\ufeff", ...lines], { type: "text/csv" }), `${name}.csv`); // the mark tells Excel that this is UTF-8
}

function svgFile(picture) {
  for (const link of picture.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  const text = new XMLSerializer().serializeToString(picture).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " "); // XML forbids these
  return new Blob([text], { type: "image/svg+xml" });
}

async function pngFile(picture) {
  const image = html("img", { src: URL.createObjectURL(svgFile(picture)) });
  await image.decode();
  const canvas = html("canvas", { width: 2.5 * image.width, height: 2.5 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
