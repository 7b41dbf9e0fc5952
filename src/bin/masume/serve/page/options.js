/* global element, LABELS, FaultSlot, openWith */
/* exported OptionsPanel, inPageWords, labelOf, unquoted */

/** A value may be in quotes, as in a shell and in the help. So `''` is an empty one, while an empty field gives no flag. */
const unquoted = (text) => text.match(/^\s*(['"])(.*)\1\s*$/)?.[2] ?? text;

/** The arguments in which a space is a cell. */
const CELLS = /^(VALUE|CHAR|COST)/;

const labelOf = (flag) => LABELS[flag] ?? flag[0].toUpperCase() + flag.slice(1).replaceAll("-", " ");

/** Names each flag of these controls by its label. What is quoted from the user's text stays. */
function inPageWords(text, controls) {
  const reword = (whole, verb, flag) => {
    if (!controls.some((control) => control.flag === flag)) return whole;
    return `${verb ? "use " : ""}“${labelOf(flag)}”`;
  };
  return text.replace(/`[^`]*`|(pass )?--([a-z][a-z-]*)/g, reword);
}

/** The default, if the help states it in a few words. */
const defaultOf = (control) => control.default ?? control.help.match(/(?:By default,? |\[default: )([^\]]{1,12}?)\]?$/)?.[1] ?? "";

const choicesOf = ({ choices }) => choices.map((name) => element("option", name));

/** For each kind of control: its input, what else goes beside that, and how it shows a value. */
const FIELDS = {
  switch(_, set) {
    const input = element("input", { type: "checkbox", onchange: () => set(input.checked) });
    return { input, show: (value) => (input.checked = Boolean(value)) };
  },
  text(control, set) {
    const properties = { placeholder: defaultOf(control), size: 1, spellcheck: false, autocapitalize: "off", autocomplete: "off" };
    const input = element("input", { ...properties, oninput: () => set(input.value, input.id) });
    return { input, show: (value) => input.value === (value || "") || (input.value = value || "") };
  },
  words: (control, set) => FIELDS.text(control, set),
  choice(control, set) {
    const input = element("select", element("option", { value: "" }, "default"), ...choicesOf(control), { onchange: () => set(input.value) });
    return { input, show: (value) => (input.value = value || "") };
  },
  /** A choice from the menu replaces the text, or after a comma adds to it. */
  list(control, set) {
    const field = FIELDS.text(control, set);
    const menu = element("select", element("option", { hidden: true }), ...choicesOf(control), { ariaLabel: `Choices for ${labelOf(control.flag)}` });
    menu.onchange = () => {
      set((field.input.value.endsWith(",") ? field.input.value : "") + menu.value);
      menu.selectedIndex = 0;
    };
    return { ...field, beside: menu };
  },
  file(control, set) {
    const input = element("button", { type: "button" });
    const close = element("button", { type: "button", ariaLabel: `Close ${labelOf(control.flag)}`, onclick: () => set("") }, "×");
    const show = (file) => {
      input.textContent = file?.name ?? "Open…";
      close.hidden = !file;
    };
    return { input, beside: close, show };
  },
};

/** Fields for some of a command's controls, and under them the help or the fault of one. */
class OptionsPanel {
  /** `onChange` gets a flag, its value, and for typing the cause that joins the keys into one step. */
  constructor(parent, onChange) {
    this.onChange = onChange;
    this.values = element("div", { className: "values" });
    this.switches = element("div", { className: "row" });
    this.help = element("p", { id: `${parent.id}-help`, className: "help" });
    this.fault = new FaultSlot(element("p", { id: `${parent.id}-fault` }));
    parent.append(this.values, this.switches, element("div", { className: "advice" }, this.help, this.fault.paragraph));
  }

  /** `all` are the command's controls, which a help may name. */
  build(controls, all, help) {
    this.fields = new Map();
    this.help.textContent = help;
    this.values.replaceChildren();
    this.switches.replaceChildren();
    for (const control of controls) this.add(control, inPageWords(control.help, all));
  }

  add(control, help) {
    const { flag, kind } = control;
    const set = (value, cause) => this.onChange(flag, value, cause);
    const field = FIELDS[kind](control, set);
    const { input, beside = "" } = field;
    input.id = `option-${flag}`;
    const label = element("label", { htmlFor: input.id }, labelOf(flag));
    const parts = kind === "switch" ? [input, label] : [label, element("div", input, beside)];
    const option = element("div", { className: `option ${kind}`, title: help }, ...parts);
    option.addEventListener("focusin", () => (this.help.textContent = `${labelOf(flag)}: ${help}.`));
    (kind === "switch" ? this.switches : this.values).append(option);
    if (kind === "file") openWith(input, set, (error) => this.showFault(error, flag));
    this.fields.set(flag, { ...field, kind, hasCells: CELLS.test(control.argument) });
  }

  show(chosen) {
    for (const [flag, { show }] of this.fields) show(chosen[flag] || undefined);
  }

  showFault(error, flag) {
    this.fault.show(error, this.fields.get(flag)?.input);
  }

  /** The flags for what is chosen, each with its value, and apart from them those that take files. */
  request(chosen) {
    const request = { flags: [], files: [] };
    for (const [flag, { kind, hasCells }] of this.fields) {
      const value = chosen[flag];
      if (!value) continue;
      if (kind === "file") request.files.push([flag, value]);
      else if (kind === "switch") request.flags.push([flag, null]);
      else if (kind === "words") request.flags.push(...tidied(value).split(/\s+/).filter(Boolean).map((word) => [flag, unquoted(word)]));
      else if (hasCells || value.trim()) request.flags.push([flag, unquoted(hasCells ? value : tidied(value))]);
    }
    return request;
  }
}

const tidied = (text) => text.trim().replace(/\s*,\s*/g, ",");
