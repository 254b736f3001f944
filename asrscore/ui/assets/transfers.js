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

// One upload at a time, each to the project that the one before it led to.
let uploads = Promise.resolve();

function upload(files) {
  if (!files.length) return;
  const target = api("upload");
  const askFirst = (event) => event.preventDefault();
  addEventListener("beforeunload", askFirst);
  uploads = uploads.then(async (moved) => {
    const from = target.searchParams.get("project");
    if (moved?.from === from) target.searchParams.set("project", moved.to);
    const to = await send(files, target);
    removeEventListener("beforeunload", askFirst);
    const next = to ? { from, to } : moved;
    const mine = uploads;
    setTimeout(() => uploads === mine && (uploads = Promise.resolve()), 1_000);
    return next;
  });
}

async function send(files, target) {
  say(`Uploading and reading ${files.length === 1 ? files[0].name : `${files.length.toLocaleString("en")} files`}…`, { lasting: false });
  try {
    const body = new FormData();
    for (const { name, file } of files) {
      if (file.size > shell.maxMegabytes * 2 ** 20 && !name.toLowerCase().endsWith(".asrscore"))
        throw new Error(`${name}: the file is larger than the limit of ${shell.maxMegabytes} MB`);
      body.append("file", file, name);
    }
    const { address, notices } = await (await request(target, { method: "POST", body })).json();
    say(notices.map((notice) => `${notice}.`).join(" "));
    const result = completed(address, "");
    const project = result.searchParams.get("project");
    if (project === new URLSearchParams(shell.query).get("project")) visit(new URL(location.href));
    else {
      // Whoever has moved on to another page since stays on it.
      if (shell.page !== target.searchParams.get("page")) result.pathname = location.pathname;
      visit(result);
    }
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

async function uploadDropped(transfer) {
  const loose = [...transfer.files].map((file) => ({ name: file.name, file }));
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  upload(entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(filesUnder))).flat() : loose);
}

function uploadChosen(input) {
  upload([...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file })));
  input.value = "";
}
