// Moving between views. Streamlit reads the address again on "popstate", so each move is exactly one history entry.
// These files are joined into one module; `shell` is what Python last sent.
let shell;

const PAGE_IN_PATH = /\/(compare|utterances|errors|slices|data|projects)?\/?$/;

function resolve(link) {
  return new URL(link, location.origin + location.pathname.replace(PAGE_IN_PATH, "") + "/");
}

function isCurrent(query) {
  const sorted = (text) => JSON.stringify([...new URLSearchParams(text)].filter(([name]) => !/^embed/.test(name)).sort());
  return sorted(query) === sorted(location.search);
}

// A link that names no project takes it, and whatever else it leaves out, from `inherited`.
function completed(link, inherited) {
  const url = resolve(link);
  const own = new Set(url.searchParams.keys());
  const embedding = [...new URLSearchParams(location.search)].filter(([name]) => /^embed/.test(name));
  const rest = own.has("project") ? [] : [...new URLSearchParams(inherited)].filter(([name]) => !own.has(name));
  url.search = new URLSearchParams([...rest, ...url.searchParams, ...embedding]);
  return url;
}

function visit(url, { replace = false } = {}) {
  const isHere = url.pathname === location.pathname && isCurrent(url.search);
  history[replace || isHere ? "replaceState" : "pushState"]({}, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

function scrollToTop() {
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

function followLink(link, event) {
  const filters = new URLSearchParams(shell.query);
  filters.delete("at");
  const url = completed(link.dataset.go, "stay" in link.dataset ? filters : shell.carried);
  if (link.dataset.words && event.clientX) {
    const box = link.getBoundingClientRect();
    url.searchParams.set("at", Math.floor(((event.clientX - box.left) / box.width) * link.dataset.words));
  }
  if (event.ctrlKey || event.metaKey) return open(url);
  if (!link.closest(".card nav")) scrollToTop();
  visit(url);
}

// The address of a request about the view on screen.
function api(path) {
  const url = resolve(`api/${path}`);
  url.search = shell.query;
  url.searchParams.set("page", shell.page);
  return url;
}
