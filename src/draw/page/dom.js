/* exported byId, element, css, signed */

const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. A plain object sets properties. */
function element(tag, ...children) {
  const made = document.createElement(tag);
  for (const child of children) {
    if (child?.constructor === Object) Object.assign(made, child);
    else made.append(child);
  }
  return made;
}

const css = (colour) => `rgb(${colour.join(" ")})`;

const signed = (number) => (number > 0 ? `+${number}` : `${number}`.replace("-", "−"));
