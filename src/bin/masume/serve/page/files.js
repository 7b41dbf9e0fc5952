/* global element, MOST_BYTES, TOO_LARGE, send, notify */
/* exported textOf, isBlank, isSame, edited, openWith, download, saveReply, addSaveButtons, copy */

// A file is a string if it was typed or pasted. One that was opened is `{ name, text }`, or
// `{ name, base64 }` if it is no UTF-8 text. Either way the server gets its very bytes.

const textOf = (file) => (typeof file === "string" ? file : (file.text ?? ""));

const isBlank = (file) => typeof file === "string" && file.trim() === "";

const isSame = (a, b) => textOf(a) === textOf(b) && a.base64 === b.base64;

/** The file with another text. It gets a name of its own, with the extension that may decide its form. */
const edited = ({ name, isEdited }, text) => (name === undefined ? text : { name: isEdited ? name : `edited-${name}`, text, isEdited: true });

function asText(bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return /[^\P{Cc}\s]/u.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

async function readFile(chosen) {
  if (chosen.size > MOST_BYTES) throw new Error(`it ${TOO_LARGE}`);
  const bytes = new Uint8Array(await chosen.arrayBuffer());
  const text = asText(bytes);
  if (text !== undefined) return { name: chosen.name, text };
  if ((4 / 3) * chosen.size > MOST_BYTES) throw new Error(`a binary file counts for a third more, and then it ${TOO_LARGE}`);
  return { name: chosen.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** Makes a button ask for a file. It goes to `use`, or the reason why it cannot to `refuse`. */
function openWith(button, use, refuse) {
  const input = element("input", { type: "file", hidden: true });
  button.after(input);
  button.onclick = () => input.click();
  input.onchange = () => {
    const [chosen] = input.files;
    if (chosen) readFile(chosen).then(use, (error) => refuse(`${chosen.name} was not opened, and nothing has changed: ${error.message}`));
    input.value = "";
  };
}

function downloadBlob(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a file under its own name, or else under this one. */
function download(file, name) {
  const content = file.base64 === undefined ? textOf(file) : Uint8Array.from(atob(file.base64), (byte) => byte.charCodeAt(0));
  downloadBlob(file.name ?? name, new Blob([content]));
}

async function saveReply(name, path, request) {
  try {
    const response = await send(path, request);
    if (response.headers.get("Content-Type") === "application/json") notify((await response.json()).error);
    else downloadBlob(name, await response.blob());
  } catch (error) {
    notify(error.message);
  }
}

/** `subject` gives the file's name, and the path and request that draw it. */
function addSaveButtons(parent, subject) {
  for (const [save, label] of Object.entries({ png: "Save picture", gif: "Save animation", html: "Save page" })) {
    const onclick = () => {
      const { name, path, request } = subject();
      saveReply(`${name}.${save}`, path, { ...request, save });
    };
    parent.append(element("button", { type: "button", onclick }, label));
  }
}

function copy(text) {
  navigator.clipboard.writeText(text).then(
    () => notify("Copied."),
    () => notify("The browser did not let the page copy. Select the text instead."),
  );
}
