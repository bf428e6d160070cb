// The address holds all the state, and every view is drawn from it alone.

const state = () => new URLSearchParams(location.hash.slice(1));

function address(values, base = new URLSearchParams()) {
  for (const [name, value] of Object.entries(values)) {
    base.delete(name);
    for (const one of [value].flat()) if (present(one)) base.append(name, one);
  }
  return `#${base}`;
}

const changed = (values) => address(values, state());
// Another view, of the same scores.
const viewAddress = (view, values) => address({ view, scores: state().get("scores"), ...values });
const rankingAddress = ({ panel, number }, party) => viewAddress("ranking", { scores: data.panels.length > 1 ? panel.key : "", term: number, party });
const memberAddress = (person) => viewAddress("members", { member: person.id });

// With `stay`, the reader keeps their place on the page.
function go(hash, stay = false) {
  history.replaceState({ scroll: scrollY }, "");
  if (hash !== location.hash) history.pushState(null, "", hash);
  render(stay ? scrollY : null);
}

const change = (values) => go(changed(values), true);

function voteviewLink(path, text) {
  return html("a", { href: `https://voteview.com/${path}`, target: "_blank", rel: "noreferrer" }, text);
}
