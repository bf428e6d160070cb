// The people, and each panel's terms and seats. A panel is one chamber under one signal or principal.

async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function records(columns) {
  const names = Object.keys(columns);
  const blank = Object.fromEntries(names.map((name) => [name, null]));
  return (columns[names[0]] ?? []).map((_, place) => {
    const record = { ...blank };
    for (const name of names) record[name] = columns[name][place];
    return record;
  });
}

const data = await unpack("scores");
const people = records(data.people).map((person) => ({ ...person, seats: [] }));
const personById = new Map(people.map((person) => [person.id, person]));
for (const panel of data.panels) {
  panel.termByNumber = new Map(panel.terms.map((term) => [term.number, Object.assign(term, { panel, seats: [] })]));
  panel.survival = records(panel.survival).map((row) => ({ ...row, term: panel.termByNumber.get(row.congress) }));
  panel.coefficients = records(panel.coefficients);
  for (const name in panel.seats) panel.seats[name] ??= data.panels[0].seats[name];
  for (const seat of records(panel.seats)) {
    seat.person = people[seat.person];
    seat.term = panel.termByNumber.get(seat.congress);
    seat.person.seats.push(seat);
    seat.term.seats.push(seat);
  }
}

const rankOf = (seat, measure) => seat[`${measure.column}_rank`];
const intervalOf = (seat, { column }) => (present(seat[`${column}_low`]) ? [seat[`${column}_low`], seat[`${column}_high`]] : null);
const having = (seats, measure) => seats.filter((seat) => present(seat[measure.column]));
const byColumn = (measures) => [...new Map(measures.map((measure) => [measure.column, measure])).values()];
const lowestFirst = (seats, measure) =>
  seats.filter((seat) => rankOf(seat, measure)).sort((a, b) => rankOf(b, measure) - rankOf(a, measure));
// A term's parties and their seats, the largest first.
const caucuses = (term) => (term.caucuses ??= new Map([...grouped(term.seats, (seat) => seat.party)].sort((a, b) => b[1].length - a[1].length)));

const US_PARTIES = new Map([["D", "Democrats"], ["R", "Republicans"], ["I", "Independents"]]);
const partyName = (party, panel) => (panel.voteview && US_PARTIES.get(party)) || (/^(.|\d+)$/u.test(party) ? `Party ${party}` : party);
const termName = (term) => joined([term.panel.chamber, (term.panel.voteview || term.panel.terms.length > 1) && term.label], ", ");
const shortName = (person) => person.name.split(",")[0];

function affiliation(seats) {
  const all = (column) => distinct([...seats].sort((a, b) => a.congress - b.congress).map((seat) => seat[column])).join("/");
  return joined([all("party"), all("state")], "–");
}

// Such as "1989–1994, 1997–2004".
function service(person) {
  const terms = distinct(person.seats.map((seat) => seat.term)).sort((a, b) => a.number - b.number);
  if (!terms[0].years && terms[0].panel.terms.length === 1) return "";
  return spells(terms, (term) => term).map((spell) => {
    const [first, last] = [spell[0], spell.at(-1)];
    return first.years ? `${first.years[0]}–${last.years[1]}` : joined([first.label, last !== first && last.short], " to ");
  }).join(", ");
}

// Splits records, in order of term, wherever a term is missed.
function spells(ordered, termOf) {
  const place = (term) => (term.panel.voteview ? term.number : term.panel.terms.indexOf(term));
  const found = [];
  for (const record of ordered) {
    if (found.length && place(termOf(record)) - place(termOf(found.at(-1).at(-1))) <= 1) found.at(-1).push(record);
    else found.push([record]);
  }
  return found;
}
