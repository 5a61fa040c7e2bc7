// Turns the links in a result into buttons, since GraphiQL shows them as text.

import { element } from "./page.js";

const most = 3;

/** @type {Map<string, string>} */
const labels = new Map([
  ["cashierUrl", "Pay 去付款"],
  ["importTemplateUrl", "Download the template 下载模板"],
  ["url", "Open or download 打开或下载"],
]);

/** @param {unknown} data */
export function showLinks(data) {
  element("links", HTMLElement).replaceChildren(...linksIn(data).slice(0, most));
}

/**
 * @param {unknown} value
 * @returns {HTMLAnchorElement[]}
 */
function linksIn(value) {
  if (!value || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([field, href]) => {
    if (!labels.has(field) || typeof href !== "string" || !/^https?:\/\//.test(href)) return linksIn(href);
    const link = { href, title: href, textContent: labels.get(field), target: "_blank", rel: "noopener noreferrer" };
    return [Object.assign(document.createElement("a"), link)];
  });
}
