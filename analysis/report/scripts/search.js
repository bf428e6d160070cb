// Find people by the names that readers use, which are seldom the names on file.

const TITLES = new Set("rep representative sen senator congressman congresswoman speaker leader mr mrs ms dr hon mp sir jr sr".split(" "));
// Familiar names that do not share their first three letters with the formal one.
const FORMAL = new Map(Object.entries({
  abe: "abraham", andy: "andrew", becky: "rebecca", beth: "elizabeth", betsy: "elizabeth", betty: "elizabeth", bill: "william",
  billy: "william", bob: "robert", bobby: "robert", chuck: "charles", cindy: "cynthia", dick: "richard", drew: "andrew",
  fritz: "frederick", gene: "eugene", hal: "harold", hank: "henry", jack: "john", jake: "jacob", jim: "james", jimmy: "james",
  joe: "joseph", larry: "lawrence", liz: "elizabeth", maggie: "margaret", mike: "michael", ned: "edward", peggy: "margaret",
  rick: "richard", sandy: "sander", sue: "susan", ted: "edward theodore", teddy: "edward theodore", tom: "thomas",
  tommy: "thomas", tony: "anthony",
}));
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss" };

const folded = (words) => words.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'‘’ʼ`]/g, "")
  .replace(/[øłđıæœß]/g, (letter) => PLAIN_LETTERS[letter]);
const wordsOf = (words) => folded(words).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

const surnames = new Set();

function indexPeople() {
  for (const person of people) {
    const surname = wordsOf(shortName(person));
    person.surname = distinct([...surname, surname.join("")]);
    surnames.add(surname.join(""));
    person.words = distinct([...person.surname, ...wordsOf(person.name)]);
    person.codes = distinct([person.id, ...person.seats.flatMap((seat) => [seat.legislator, seat.state ?? "", seat.party])]).flatMap(wordsOf);
    person.latest = Math.max(...person.seats.map((seat) => seat.congress));
  }
}

// How well one word fits a person, or 0. `loosely` also takes "Bernie" for Bernard.
function closeness(word, formal, { surname, words, codes }, loosely) {
  if (surname.includes(word)) return 6;
  if (words.includes(word) || formal.some((name) => words.includes(name))) return 5;
  if (codes.includes(word)) return 4;
  if (words.some((own) => own.startsWith(word))) return 3;
  if (!loosely) return 0;
  if (words.some((own) => own.includes(word))) return 2;
  return /^\D{3}/.test(word) && words.some((own) => !surname.includes(own) && own.startsWith(word.slice(0, 3))) ? 1 : 0;
}

// The best fits first, and then the most recent. `exact` is false if only a surname fits.
function findPeople(query) {
  if (!surnames.size) indexPeople();
  const typed = [];
  for (const word of wordsOf(query)) {
    const split = word.length > 2 && typed.length && surnames.has(typed.at(-1) + word); // "De Lay"
    typed.push(split ? typed.pop() + word : word);
  }
  const untitled = typed.filter((word) => !TITLES.has(word));
  const asked = (untitled.length ? untitled : typed).map((word) => [word, FORMAL.get(word)?.split(" ") ?? []]);
  const best = (suits, loosely) => people
    .map((person) => ({ person, fits: asked.map(([word, formal]) => closeness(word, formal, person, loosely)) }))
    .filter(({ fits }) => fits.length && suits(fits))
    .map(({ person, fits }) => ({ person, fit: fits.reduce((a, b) => a + b) }))
    .sort((a, b) => b.fit - a.fit || b.person.latest - a.person.latest)
    .map(({ person }) => person);
  for (const loosely of [false, true]) {
    const found = best((fits) => fits.every(Boolean) && Math.max(...fits) > 1, loosely);
    if (found.length) return { found, exact: true };
  }
  return { found: best((fits) => fits.includes(6), false), exact: false };
}
