// Show the view that the address names. It is a written section, what a function draws, or both.

const VIEWS = { overview, ranking, chamber, members, rollcalls, covariates };
const tabs = [...document.querySelectorAll("nav a")];
const [main, pageTitle] = [document.querySelector("main"), document.title];
let latest = 0;

// Without `scroll` this is a new place, which starts at its heading.
async function render(scroll) {
  const turn = ++latest;
  const tab = tabs.find((one) => one.dataset.view === state().get("view")) ?? tabs[0];
  const { view } = tab.dataset;
  main.ariaBusy = true;
  const content = await VIEWS[view]?.();
  if (turn !== latest) return;

  const focused = document.activeElement.id;
  for (const section of main.querySelectorAll("section")) section.hidden = section.id !== (section.id === "explorer" && content ? "explorer" : view);
  byId("explorer").replaceChildren(html("div", {}, content));
  if (byId(view)) fillSection(byId(view));
  drawFigures();
  for (const other of tabs) {
    other.href = viewAddress(other.dataset.view, { term: state().get("term"), party: state().get("party") });
    other.ariaCurrent = other === tab ? "page" : null;
  }
  const heading = main.querySelector("section:not([hidden]) h2:not(.unseen)") ?? byId("explorer").querySelector("h2");
  document.title = tab === tabs[0] ? pageTitle : `${heading.textContent} · ${pageTitle}`;
  heading.tabIndex = -1;
  const start = view === "members" && !state().has("member") ? byId("search") : heading;
  scrollTo(0, scroll ?? 0);
  const target = scroll === null ? start : byId(focused);
  target?.focus({ preventScroll: !target.closest("th") }); // a table that is drawn again starts at its left edge
  main.ariaBusy = false;
}

document.addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (!hash?.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(hash);
});
addEventListener("popstate", () => render(history.state?.scroll ?? 0));
addEventListener("resize", drawFigures);
document.querySelector("nav").hidden = false;
byId("opening").remove();
await render(0);
