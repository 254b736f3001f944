// What is typed in a form stays in the tab until it is saved or cancelled, through a reload or a visit to another page.
function draftName(form) {
  const address = new URLSearchParams(location.search);
  return JSON.stringify(["draft", address.get("project"), address.get("set"), form.dataset.id]);
}

// Gives what `use` does with the tab's storage, or nothing in a frame that has none.
function withDrafts(use) {
  try {
    return use(sessionStorage);
  } catch {}
}

function keepDraft(form) {
  withDrafts((drafts) => drafts.setItem(draftName(form), JSON.stringify([...new FormData(form)])));
}

function dropDraft(name) {
  withDrafts((drafts) => drafts.removeItem(name));
}

function restoreDraft(form) {
  for (const [name, text] of JSON.parse(withDrafts((drafts) => drafts.getItem(draftName(form))) ?? "[]")) {
    form.elements[name].value = text;
    form.hidden = false;
  }
}
