import { locale } from "./i18n";

const yuan = new Intl.NumberFormat(locale, { style: "currency", currency: "CNY", currencyDisplay: "narrowSymbol" });

export const money = (amount: string | number) => yuan.format(Number(amount));

/** Give the store's zone for anything that happens in a store. */
export const dateTime = (at: string, timeZone?: string) =>
  new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short", timeZone });

export const clockTime = (at: string, timeZone?: string) =>
  new Date(at).toLocaleTimeString(locale, { timeStyle: "short", timeZone });

/** Formats a YYYY-MM-DD, which has no zone. */
export const day = (date: string, options: Intl.DateTimeFormatOptions = { dateStyle: "medium" }) =>
  new Date(date).toLocaleDateString(locale, { ...options, timeZone: "UTC" });

/** Today in a zone, as YYYY-MM-DD, which is how Swedish writes dates. */
export const today = (timeZone?: string) => new Date().toLocaleDateString("sv", { timeZone });

export const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

/** Joins the parts that are there. */
export const dotted = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" · ");
