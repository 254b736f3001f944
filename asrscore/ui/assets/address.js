// Moving between views. Streamlit reads the address again on "popstate", so each move is exactly one history entry.
const PAGE_IN_PATH = /\/(compare|utterances|errors|slices|review|data|projects)?\/?$/;

function currentPage() {
  return location.pathname.match(PAGE_IN_PATH)?.[1] ?? "overview";
}

function resolve(link) {
  return new URL(link, location.origin + location.pathname.replace(PAGE_IN_PATH, "") + "/");
}

// Streamlit's own parameters, which Python never sees.
function isEmbedding(name) {
  return name === "embed" || name === "embed_options";
}

function isCurrent(query) {
  const sorted = (text) => JSON.stringify([...new URLSearchParams(text)].filter(([name]) => !isEmbedding(name)).sort());
  return sorted(query) === sorted(location.search);
}

// A link that names no project takes from the current address whatever it leaves out and `isInherited`.
function completed(link, isInherited = () => false) {
  const url = resolve(link);
  const own = url.searchParams;
  const comesAlong = ([name]) => isEmbedding(name) || (!own.has("project") && !own.has(name) && isInherited(name));
  url.search = new URLSearchParams([...[...new URLSearchParams(location.search)].filter(comesAlong), ...own]);
  return url;
}

function redraw() {
  dispatchEvent(new PopStateEvent("popstate"));
}

function visit(url, { replace = false } = {}) {
  const isHere = url.pathname === location.pathname && isCurrent(url.search);
  history[replace || isHere ? "replaceState" : "pushState"]({}, "", url);
  redraw();
}

// The address of a request about the view on screen.
function api(path) {
  const url = resolve(`api/${path}`);
  url.search = location.search;
  url.searchParams.set("page", currentPage());
  return url;
}
