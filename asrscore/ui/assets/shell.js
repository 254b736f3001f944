// Draws the navigation, and answers every link, button and dropped file of the package's HTML.
const LONGEST_WAIT_FOR_TYPED_TEXT = 5_000;

// What Python sent at the start of its latest run.
let shell;
let onRun = () => {};
let typedTextIsIn = Promise.resolve();

function scrollToTop() {
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
}

function isCarried(name) {
  return shell.carried.includes(name);
}

function destination(link, event) {
  const url = completed(link.dataset.go, "stay" in link.dataset ? (name) => name !== "at" : isCarried);
  if (link.matches(".strip") && event?.clientX) {
    const [box, places] = [link.getBoundingClientRect(), JSON.parse(link.parentElement.dataset.places)];
    url.searchParams.set("at", places[Math.floor(((event.clientX - box.left) / box.width) * places.length)] ?? 0);
  }
  return url;
}

async function onActivate(event) {
  const target = event.target.closest?.(
    ".asrscore.app :is([data-go], [data-play], [data-t], [data-download], [data-opens], button[data-act])",
  );
  if (!target) return;
  if ("play" in target.dataset) return playFrom(target);
  if ("t" in target.dataset) return playWord(target);
  if ("opens" in target.dataset) return openForm(target);
  // The second click of a double click would land on the next suspect.
  if ("act" in target.dataset) return event.detail > 1 || press(target);
  // Selecting a row's text is no click on the row.
  if (event.detail && !target.matches("a, button, .strip") && getSelection().containsNode(target, true) && !getSelection().isCollapsed) return;
  event.preventDefault();
  const staysInPlace = target.closest(".opened") || target.dataset.key === "w";
  if (!staysInPlace && "go" in target.dataset) scrollToTop();
  await typedTextIsIn;
  if ("download" in target.dataset) download(target.dataset.download);
  else if (event.ctrlKey || event.metaKey) open(destination(target, event));
  else visit(destination(target, event));
}

function onKey(event) {
  if (event.key === "Enter" && event.target.matches("[data-go]:not([href], button)")) onActivate(event);
  onShortcut(event);
  // Escape closes the settings before their box has handed in what was typed, which it does on losing the focus.
  if (event.key === "Escape" && event.target.matches('[data-testid="stPopoverBody"] :is(textarea, input:not([role]))'))
    event.target.blur();
}

// A click on a link also ends the typing in a box. That is a step of its own, which must reach the address first.
function onTyping({ target }) {
  if (target.closest('.asrscore, [data-testid="stForm"]') || !target.matches("textarea, input:not([role])")) return;
  const since = shell.run;
  target.onblur = () => {
    target.onblur = null;
    if (shell.run !== since) return;
    typedTextIsIn = new Promise((resolve) => {
      onRun = resolve;
      setTimeout(resolve, LONGEST_WAIT_FOR_TYPED_TEXT);
    });
  };
}

function onDrag(event) {
  const zone = document.querySelector(".dropzone");
  if (!zone || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.toggle("over", event.type === "dragover");
  if (event.type === "drop") uploadDropped(event.dataTransfer, shell.maxMegabytes);
}

function onChosen({ target }) {
  if (target.matches("input[data-upload]")) uploadChosen(target, shell.maxMegabytes);
}

// After a sleep or a restart the server has no session for this tab, and would miss the first change of a widget.
function redrawOnReconnection() {
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && redraw());
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

function listen() {
  document.addEventListener("click", onActivate);
  addEventListener("keydown", onKey, { capture: true });
  document.addEventListener("input", onTyping);
  document.addEventListener("input", onDraft);
  document.addEventListener("submit", onSubmit);
  document.addEventListener("reset", onReset);
  document.addEventListener("click", ({ target }) => target.closest?.('[data-testid="stPagination"] button') && scrollToTop());
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
  document.addEventListener("change", onChosen);
  document.addEventListener("click", dismissNotice);
  redrawOnReconnection();
}

function drawNavigation(root, html) {
  if (!root.firstChild) root.innerHTML = '<div></div><div class="bars"></div>';
  if (root.shown !== html) {
    const focused = [...root.querySelectorAll("nav a")].indexOf(document.activeElement);
    root.firstChild.innerHTML = root.shown = html;
    root.querySelectorAll("nav a")[focused]?.focus();
  }
  for (const link of root.querySelectorAll("nav a")) link.href = completed(link.dataset.go, isCarried);
}

export default function ({ parentElement, data }) {
  const isNewRun = data.run !== shell?.run;
  if (!shell) listen();
  shell = data;
  drawNavigation(parentElement.querySelector(".asrscore"), data.html);
  if (!isNewRun) return;
  onRun();
  if (data.follow) {
    scrollToTop();
    visit(completed(data.follow, isCarried));
  }
}
