// GraphiQL cannot send a file, so the page has a control that supplies an operation's Upload variable.

import { element } from "./page.js";

const input = element("file", HTMLInputElement);

/** Returns a copy of the chosen file. */
export async function chosenFile() {
  const file = input.files?.[0];
  if (!file) throw new Error("Choose a file at the bottom of the page first. 请先在页面底部选择文件。");
  try {
    return new File([await file.arrayBuffer()], file.name, { type: file.type });
  } catch {
    input.value = ""; // A browser will not read a file that was saved again after it was chosen.
    throw new Error("The file has changed. Choose it again. 文件已改动，请重新选择。");
  }
}

/**
 * Shows the control while the editor holds an operation that takes a file.
 * @param {string | null} query
 */
export function offerUpload(query) {
  element("upload", HTMLElement).hidden = !/:\s*Upload\b/.test(query ?? "");
}
