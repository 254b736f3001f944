// Draws the navigation, and answers every link, button and dropped file of the package's HTML.
let lastFollowed;

function onActivate(event) {
  const target = event.target.closest?.(".asrscore.app :is([data-go], [data-play], [data-download])");
  if (!target) return;
  if ("play" in target.dataset) return play(target.dataset.play);
  if ("download" in target.dataset) return download(target.dataset.download);
  // Selecting a row's text is no click on the row.
  if (!target.matches("a, button") && !getSelection().isCollapsed) return;
  event.preventDefault();
  followLink(target, event);
}

function onKey(event) {
  if (event.key === "Enter" && !event.target.matches("a, button")) onActivate(event);
  // Escape closes the settings before their box has handed in what was typed, which it does on losing the focus.
  if (event.key === "Escape" && event.target.matches('[data-testid="stPopoverBody"] :is(textarea, input:not([role]))'))
    event.target.blur();
}

function onDrag(event) {
  const zone = document.querySelector(".dropzone");
  if (!zone || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.toggle("over", event.type === "dragover");
  if (event.type === "drop") uploadDropped(event.dataTransfer);
}

function listen() {
  window.asrscoreListeners?.abort();
  const { signal } = (window.asrscoreListeners = new AbortController());
  document.addEventListener("click", onActivate, { signal });
  addEventListener("keydown", onKey, { signal, capture: true });
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag, { signal });
  document.addEventListener("change", ({ target }) => target.matches("input[data-upload]") && uploadChosen(target), { signal });
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".asrscore");
  if (!shell) listen();
  shell = data;
  if (!root.firstChild) root.innerHTML = '<div></div><div class="bars"></div>';
  if (root.shown !== data.html) {
    const focused = [...root.querySelectorAll("nav a")].indexOf(document.activeElement);
    root.firstChild.innerHTML = root.shown = data.html;
    for (const link of root.querySelectorAll("nav a")) link.href = resolve(link.dataset.go);
    root.querySelectorAll("nav a")[focused]?.focus();
  }
  if (data.follow && data.follow.once !== lastFollowed) {
    lastFollowed = data.follow.once;
    scrollToTop();
    visit(completed(data.follow.link, data.carried));
  } else if (data.spelledOut && isCurrent(data.spelledOut.query) && resolve(data.spelledOut.address).pathname === location.pathname) {
    visit(completed(data.spelledOut.address, ""), { replace: true });
  }
}
