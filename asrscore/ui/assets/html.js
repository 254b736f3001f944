// Shows HTML that Python has escaped. The shell's script answers clicks on its links and buttons.

// Where the focus is, in terms that outlast a redrawing: the card, or else its place in the list, and the key in it.
function focusIn(root) {
  const active = document.activeElement;
  if (!root.contains(active)) return null;
  const card = active.closest(".card");
  const cards = [...root.querySelectorAll(".card:not(.decided)")];
  return { field: active.closest("form") && active, utterance: card?.dataset.utt, place: cards.indexOf(card), key: active.dataset.key };
}

function refocus(root, { field, utterance, place, key }) {
  if (field?.isConnected) return field.focus({ preventScroll: true });
  const cards = [...root.querySelectorAll(".card")];
  const same = cards.filter((card) => card.dataset.utt === utterance && !card.matches(".suspect"));
  const card = same[0] ?? cards[Math.min(place, cards.length - 1)];
  const control = ["n", "p", "j", "k", "w"].includes(key) && root.querySelector(`[data-key="${key}"]:not(:disabled)`);
  (control || card)?.focus({ preventScroll: true });
}

// The place that the address names comes into view once, and not again while the reader works elsewhere.
function showPlace(root) {
  const { search } = location;
  if (root.place === search) return;
  root.place = search;
  root.querySelector(".words .here")?.scrollIntoView({ block: "center" });
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".asrscore");
  if (root.shown === data.html) return;
  const focus = focusIn(root);
  const typing = [...root.querySelectorAll("form:not([hidden])")];
  root.innerHTML = root.shown = data.html;
  root.querySelectorAll("form").forEach(restoreDraft);
  for (const form of typing) {
    const fresh = root.querySelector(`form[data-id="${form.dataset.id}"]`);
    if (fresh) form.dataset.act = fresh.dataset.act;
    fresh?.replaceWith(form);
  }
  for (const link of root.querySelectorAll("[data-go]:not(button, [href])")) link.tabIndex = 0;
  if (focus) refocus(root, focus);
  showPlace(root);
}
