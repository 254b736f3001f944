// Uploads and downloads. They belong to the tab and not to a page, so moving between pages does not end them.
const APP_HEADER = { "X-Asrscore": "1" };

// A bar at the foot of the window. Its text is set as text.
function bar(name) {
  let element = document.querySelector(`.bars .${name}`);
  if (!element) {
    element = document.querySelector(".bars").appendChild(document.createElement("div"));
    element.className = name;
  }
  return element;
}

function say(text, { isError = false, lasting = true } = {}) {
  const status = bar("status");
  if (!text) return status.remove();
  status.classList.toggle("error", isError);
  status.setAttribute("role", isError ? "alert" : "status");
  status.innerHTML = `<span></span>${lasting ? "<button>Close</button>" : ""}`;
  status.firstChild.textContent = text;
  if (lasting) status.lastChild.onclick = () => status.remove();
}

// What was said of one step is not about the next.
function dismissNotice({ target }) {
  const notice = document.querySelector(".bars .status:not(.error):has(button)");
  if (notice && target.closest?.("button, a") && !target.closest("[data-play], [data-opens]") && !notice.contains(target)) notice.remove();
}

async function request(url, options = {}) {
  const response = await fetch(url, { headers: APP_HEADER, ...options }).catch(() => {
    throw new Error("the server did not answer");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ problem: `the server answered ${response.status}` }));
  throw new Error(refusal.problem);
}

async function download(name) {
  say("Preparing the file…", { lasting: false });
  try {
    const response = await request(api(`download/${name}`));
    const link = document.createElement("a");
    link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
    say("");
  } catch (error) {
    say(`Nothing was downloaded: ${error.message}.`, { isError: true });
  }
}

// One upload at a time. One that waited behind the upload that began a project goes into that project.
let uploads = Promise.resolve();
let unfinished = 0;

function askBeforeLeaving(event) {
  event.preventDefault();
}

// With `replaces`, the files take the place of the input that has this id. With `corrections`, the file is a table of those.
function upload(files, maxMegabytes, { replaces, corrections } = {}) {
  if (!files.length) return;
  const target = api("upload");
  if (replaces) target.searchParams.set("replaces", replaces);
  if (corrections !== undefined) target.searchParams.set("corrections", "");
  const from = target.searchParams.get("project");
  const earlier = unfinished++ ? uploads : Promise.resolve();
  addEventListener("beforeunload", askBeforeLeaving);
  uploads = earlier.then(async (moved) => {
    if (moved?.from === from) target.searchParams.set("project", moved.to);
    const to = await send(files, target, maxMegabytes);
    if (!--unfinished) removeEventListener("beforeunload", askBeforeLeaving);
    return to ? { from, to } : moved;
  });
}

// Gives the id of the project that holds the files now, if they were taken.
async function send(files, target, maxMegabytes) {
  const what = files.length === 1 ? files[0].name : `${files.length.toLocaleString("en")} files`;
  say(`Uploading and reading ${what}…`, { lasting: false });
  try {
    const body = new FormData();
    for (const { name, file } of files) {
      if (file.size > maxMegabytes * 2 ** 20 && !name.toLowerCase().endsWith(".asrscore"))
        throw new Error(`${name}: the file is larger than the limit of ${maxMegabytes} MB`);
      body.append("file", file, name);
    }
    const answer = await (await request(target, { method: "POST", body })).json();
    if (target.searchParams.has("corrections")) return showChanged(answer);
    const { address, notices } = answer;
    say(notices.map((notice) => `${notice}.`).join(" "));
    const result = completed(address);
    const project = result.searchParams.get("project");
    // Whoever has moved on to another page since stays on it.
    if (currentPage() !== target.searchParams.get("page")) result.pathname = location.pathname;
    if (project === new URLSearchParams(location.search).get("project")) redraw();
    else visit(result);
    return project;
  } catch (error) {
    say(`Nothing was added: ${error.message}.`, { isError: true });
  }
}

async function filesUnder(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; )
    for (const inner of batch) found.push(await filesUnder(inner));
  return found.flat();
}

async function uploadDropped(transfer, maxMegabytes) {
  const loose = [...transfer.files].map((file) => ({ name: file.name, file }));
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const hasFolders = entries.some((entry) => entry.isDirectory);
  upload(hasFolders ? (await Promise.all(entries.map(filesUnder))).flat() : loose, maxMegabytes);
}

function uploadChosen(input, maxMegabytes) {
  const files = [...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
  upload(files, maxMegabytes, input.dataset);
  input.value = "";
}
