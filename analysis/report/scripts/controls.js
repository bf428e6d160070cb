// Controls that show what the address says. Each returns its choice as `value`, and its element as `node`.

// Options are [key, label, value]. An address that names none of them gets `usual`, or else the first.
function choice(name, label, options, usual) {
  const [key, , value] = options.find(([key]) => String(key) === state().get(name)) ??
    options.find(([, , value]) => value === usual) ?? options[0];
  const select = html(
    "select", { id: `choose-${name}`, autocomplete: "off", onchange: () => change({ [name]: select.value }) },
    options.map(([other, text]) => html("option", { value: other, selected: other === key }, text)),
  );
  return { value, node: options.length > 1 && html("label", {}, label, select) };
}

const controls = (...all) => all.some(({ node }) => node) && html("div", { class: "controls" }, all.map(({ node }) => node));
const choosePanel = () => choice("scores", "Scores", data.panels.map((panel) => [panel.key, panel.title, panel]));

// The panels of one principal. The published scores have several, which a career shows together.
function choosePrincipal() {
  const groups = [...grouped(data.panels, (panel) => panel.principal).values()];
  return choice("scores", "Scores", groups.map((panels) => [panels[0].key, panels[0].title, panels]));
}

function chooseTerm(panel, suits = (term) => having(term.seats, panel.measures[0]).length) {
  const options = panel.terms.map((term) => [term.number, capital(term.short), term]).reverse();
  return choice("term", capital(panel.word), options, panel.terms.findLast(suits));
}

function chooseParty(term, first = []) {
  const options = [...caucuses(term).keys()].map((party) => [party, partyName(party, term.panel), party]);
  const [scored] = [...caucuses(term)].find(([, seats]) => having(seats, term.panel.measures[0]).length) ?? [];
  return choice("party", "Party", [...first, ...options], first.length ? null : scored);
}

const ALL_PARTIES = [["", "All", null]];
const chooseMeasure = (measures, name = "score", label = "Show", usual = null) =>
  choice(name, label, measures.map((measure) => [measure.column, measure.label, measure]), usual);

// Typing redraws only `results`, and adds no step for Back to undo.
function searchBox(label, placeholder, draw) {
  const results = html("div", { id: "results" });
  const update = () => results.replaceChildren(html("div", {}, draw(input.value.trim())));
  const input = html("input", {
    id: "search", type: "search", autocomplete: "off", spellcheck: "false", placeholder, value: state().get("q"),
    oninput: () => {
      update();
      drawFigures();
      history.replaceState(null, "", changed({ q: input.value }));
    },
  });
  update();
  return { input, results, node: html("label", { class: "wide" }, label, input) };
}
