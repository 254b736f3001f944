// Keys press the element that names them in `data-key`: in the card at hand, or else anywhere on the page.
const KEYS_OF_A_CARD = ["a", "Shift+A", "x", "e", "t"];

function cardsOnPage() {
  return [...document.querySelectorAll(".asrscore.app .card:not(.decided)")];
}

// The one with the focus, if it can be seen, or else the first that can.
function cardAtHand() {
  const focused = document.activeElement.closest(".card");
  const isWellInView = (card) => card.getBoundingClientRect().bottom > 120;
  return focused && isInView(focused) ? focused : cardsOnPage().find(isWellInView);
}

function goToCard(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

// Past the last card of a page comes the next page.
function stepCard(by) {
  const [cards, card] = [cardsOnPage(), cardAtHand()];
  const next = card?.contains(document.activeElement) ? cards[cards.indexOf(card) + by] : card;
  if (next) goToCard(next);
  else document.querySelector(`[data-testid="stPagination"] [aria-label^="${by > 0 ? "Next" : "Previous"}"]`)?.click();
}

// In a list, every place is on the page already.
function stepPlace(by) {
  const card = cardAtHand();
  const stops = [...document.querySelectorAll(".card .stop")].filter((stop) => !stop.previousElementSibling?.matches(".stop"));
  const current = document.querySelector(".words .current");
  const isAhead = (stop) => card.contains(stop) || card.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
  const from = card?.contains(current) ? stops.indexOf(current) + by : stops.findIndex(isAhead) - (by < 0);
  if (!stops[from]) return;
  current?.classList.remove("current");
  stops[from].classList.add("current");
  stops[from].closest(".card").focus({ preventScroll: true });
  stops[from].scrollIntoView({ block: "center" });
}

function controlFor(key, card) {
  const selector = `[data-key="${key}"]`;
  const place = card?.querySelector(".spoken") ?? card?.querySelector(".current, .here");
  const passage = place && isInView(place) ? place.closest(".passage") : [...(card?.querySelectorAll(".passage") ?? [])].find(isInView);
  const own = passage?.querySelector(selector) ?? card?.querySelector(selector);
  if (own) return own;
  // Everywhere is here, for what stands in one place only.
  if (key === "Shift+A") return controlFor("a", card);
  if (!KEYS_OF_A_CARD.includes(key)) return document.querySelector(`.bars ${selector}`) ?? document.querySelector(`.asrscore.app ${selector}`);
}

// Caps Lock makes no difference.
function nameOfKey({ key, shiftKey }) {
  if (!/^[a-z]$/i.test(key)) return key;
  return shiftKey ? `Shift+${key.toUpperCase()}` : key.toLowerCase();
}

function onKeyInForm(event, form) {
  if (event.key === "Escape") form.reset();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
}

function onShortcut(event) {
  const { target } = event;
  const form = target.closest?.(".asrscore.app form");
  if (form) return onKeyInForm(event, form);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches?.("input, textarea, select, audio")) return;
  const [key, card] = [nameOfKey(event), cardAtHand()];
  const control = /^[\w+?]+$/.test(key) && controlFor(key, card);
  if (key === " ") {
    const isPressing = target.matches("button:not([data-play], [data-key=n], [data-key=p]), summary");
    if (isPressing || !(playing || card?.dataset.clip)) return;
    togglePlaying(card);
  } else if (control) {
    // A key that is held down must not decide a whole queue.
    if (!(event.repeat && "act" in control.dataset)) control.click();
  } else if (card && !card.matches(".opened") && ["j", "k"].includes(key)) stepCard(key === "j" ? 1 : -1);
  else if (card && ["n", "p"].includes(key)) stepPlace(key === "n" ? 1 : -1);
  else return;
  event.preventDefault();
  event.stopPropagation();
}
