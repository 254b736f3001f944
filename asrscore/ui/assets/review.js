// Sends what a button or a form asks for, one step after the other, and offers to undo it.
let reviews = Promise.resolve();

// Shows the page as it is after a change, which may have moved it to a copy of the demo.
function showChanged({ address, notices, undo }) {
  say(notices.map((notice) => `${notice}.`).join(" "));
  if (undo) {
    const button = Object.assign(document.createElement("button"), { textContent: "Undo" });
    Object.assign(button.dataset, { act: JSON.stringify({ do: "undo", step: undo }), key: "u" });
    bar("status").lastChild.before(button);
  }
  const url = new URL(location.href);
  url.searchParams.set("project", resolve(address).searchParams.get("project"));
  visit(url, { replace: true });
}

// Gives whether it was done.
function act(action) {
  const options = { method: "POST", body: JSON.stringify(action) };
  return (reviews = reviews.then(async () => {
    try {
      showChanged(await (await request(api("review"), options)).json());
      return true;
    } catch (error) {
      say(`That was not done: ${error.message}.`, { isError: true });
      return false;
    }
  }));
}

// A suspect leaves the queue at once, so that the next key is for the next one.
async function press(button) {
  const card = button.matches(".decides") && button.closest(".card");
  if (card) {
    const cards = [...card.parentElement.querySelectorAll(".card:not(.decided)")];
    (cards[cards.indexOf(card) + 1] ?? cards.at(-2))?.focus();
    card.classList.add("decided");
  }
  const action = JSON.parse(button.dataset.act);
  const isDone = await act(action);
  if (card && !isDone) card.classList.remove("decided");
  if (action.do === "undo") for (const each of document.querySelectorAll(".decided")) each.classList.remove("decided");
}

function openForm(button) {
  const form = button.closest(".passage, .card").querySelector(`form[name="${button.dataset.opens}"]`);
  form.hidden = false;
  const box = form.querySelector("textarea");
  box.focus();
  box.setSelectionRange(...JSON.parse(box.dataset.selects ?? `[${box.value.length}, ${box.value.length}]`));
}

function closeForm(form) {
  if (form.matches(".inline")) return;
  form.closest(".card")?.focus({ preventScroll: true });
  form.hidden = true;
}

async function onSubmit(event) {
  const form = event.target;
  if (!form.matches(".asrscore.app form")) return;
  event.preventDefault();
  if (form.isSending) return;
  form.isSending = true;
  const draft = draftName(form);
  const isDone = await act({ ...JSON.parse(form.dataset.act), ...Object.fromEntries(new FormData(form)) });
  form.isSending = false;
  if (isDone) dropDraft(draft);
  if (isDone && form.matches(".inline")) form.reset();
  if (isDone) closeForm(form);
}

function onReset({ target }) {
  if (!target.matches(".asrscore.app form")) return;
  dropDraft(draftName(target));
  closeForm(target);
}

function onDraft({ target }) {
  if (target.form?.matches(".asrscore.app form")) keepDraft(target.form);
}
