/* global byId, element, FaultSlot, textOf, edited, openWith */
/* exported TextBox */

/** A file's text to edit, with its name, its Open button and the place for its fault. */
class TextBox {
  /** `onChange` gets each new file, for typing the cause that joins the keys into one step, and whether it is an edit of the last. */
  constructor(id, openId, onChange) {
    this.field = byId(id);
    this.name = element("span", { id: `${id}-name`, className: "file-name" });
    this.fault = new FaultSlot(element("p", { id: `${id}-fault` }));
    Object.assign(this, { onChange, placeholder: this.field.placeholder, file: "" });
    this.field.after(this.name, this.fault.paragraph);
    this.field.onbeforeinput = () => {
      const { value, selectionStart, selectionEnd } = this.field;
      this.replacesAll = (value.slice(0, selectionStart) + value.slice(selectionEnd)).trim() === "";
    };
    this.field.oninput = (event) => this.take(event);
    openWith(byId(openId), onChange, (error) => this.showFault(error));
  }

  take({ inputType }) {
    const text = this.field.value;
    const isKey = Math.abs(text.length - this.length) <= 1 && !this.replacesAll && !/Paste|Drop|Cut/.test(inputType);
    const isEdit = !this.replacesAll && text !== "";
    this.hold(isEdit ? edited(this.file, text) : text);
    this.onChange(this.file, isKey && isEdit ? this.field.id : undefined, isEdit);
  }

  show(file) {
    if (file === this.file) return;
    this.field.value = textOf(file);
    this.hold(file);
  }

  hold(file) {
    this.file = file;
    this.length = this.field.textLength;
    this.name.textContent = file.name ?? "";
    this.field.placeholder = file.base64 === undefined ? this.placeholder : "This file is not UTF-8 text. It is read as it is.";
  }

  showFault(error, field = this.field) {
    this.fault.show(error, field);
  }
}
