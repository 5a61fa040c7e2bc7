export const locale = localStorage.getItem("locale") ?? (navigator.language.startsWith("zh") ? "zh-CN" : "en-GB");

/** Picks the reader's language. A text cannot compile without both. */
export const t = (chinese: string, english: string) => (locale === "zh-CN" ? chinese : english);

/** Reloading lets modules call `t` as they load, and opens the socket again in the new language. */
export function switchLanguage() {
  localStorage.setItem("locale", t("en-GB", "zh-CN"));
  location.reload();
}
