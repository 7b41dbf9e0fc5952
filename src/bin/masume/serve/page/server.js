/* global byId, element */
/* exported START, send, ask, latest, notify, showFault, copy, download, openInto, addSaveButtons */

const START = JSON.parse(byId("data").textContent);
const TOO_LARGE = `This passes the workbench's limit of ${START.limits.mib} MiB. Use the command for it.`;

/** Sends a request. It throws an error whose message is for the user. */
async function send(path, request, signal) {
  const body = new Blob([JSON.stringify(request)]);
  if (body.size > START.limits.mib * 2 ** 20) throw new Error(TOO_LARGE);
  const response = await fetch(path + location.search, { method: "POST", body, signal }).catch(() => {
    throw new Error("The server does not answer. Your work is kept in this browser.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** The reply, which has an `error` if anything went wrong. */
async function ask(path, request, signal) {
  try {
    return await (await send(path, request, signal)).json();
  } catch (error) {
    return { error: error.message };
  }
}

/** Makes an `ask` of which each call abandons the one before. An abandoned call gives `undefined`. */
function latest(path) {
  let last;
  return async (request) => {
    last?.abort();
    const own = (last = new AbortController());
    const reply = request && (await ask(path, request, own.signal));
    return own.signal.aborted ? undefined : reply;
  };
}

let noticeTimer;
function notify(text) {
  Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 2000 + 60 * text.length);
}

function showFault(id, text) {
  Object.assign(byId(id), { textContent: text ?? "", hidden: !text });
}

function copy(text) {
  navigator.clipboard.writeText(text).then(
    () => notify("Copied."),
    () => notify("The browser did not let the page copy. Select the text instead."),
  );
}

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes a button ask for a file, and pass it to `use` as text. */
function openInto(id, use) {
  const input = element("input", { type: "file", hidden: true });
  byId(id).after(input);
  byId(id).onclick = () => input.click();
  input.onchange = () => {
    const [[file], reader] = [input.files, new FileReader()];
    if (!file) return;
    reader.onerror = () => notify(`${file.name} cannot be read.`);
    reader.onload = async () => {
      const { text, error } = await ask("open", { name: file.name, base64: reader.result.split(",")[1] ?? "" });
      if (error) notify(error);
      else use(text);
    };
    if (file.size > START.limits.mib * 2 ** 20) notify(TOO_LARGE);
    else reader.readAsDataURL(file);
    input.value = "";
  };
}

/** `subject` gives the file's name, and the path and request that draw it. */
function addSaveButtons(parent, subject) {
  for (const [save, label] of Object.entries({ png: "Save picture", gif: "Save animation", html: "Save page" })) {
    const onclick = async () => {
      const [name, path, request] = subject();
      try {
        const response = await send(path, { ...request, save });
        if (response.headers.get("Content-Type") === "application/json") notify((await response.json()).error);
        else download(`${name}.${save}`, await response.blob());
      } catch (error) {
        notify(error.message);
      }
    };
    parent.append(element("button", { type: "button", onclick }, label));
  }
}
