import { addDays, day, today } from "../lib/format";
import { t } from "../lib/i18n";
import { ChoiceFilter, useFilter } from "../ui/filters";

export const RangeFilter = () => (
  <ChoiceFilter
    name="range"
    choices={[
      ["", t("近 30 天", "30 days")],
      ["weeks", t("近 12 周", "12 weeks")],
      ["months", t("近一年", "A year")],
    ]}
  />
);

/** Returns the chosen range as a report's arguments. */
export function useRange(timeZone?: string) {
  const [range] = useFilter("range");
  const to = today(timeZone);
  if (range === "months")
    return { period: "MONTH", from: `${addDays(`${to.slice(0, 8)}15`, -335).slice(0, 8)}01`, to } as const;
  const sinceMonday = (new Date(to).getUTCDay() + 6) % 7;
  if (range === "weeks") return { period: "WEEK", from: addDays(to, -77 - sinceMonday), to } as const;
  return { period: "DAY", from: addDays(to, -29), to } as const;
}

export const periodName = (start: string, period: string) =>
  day(start, period === "MONTH" ? { year: "2-digit", month: "short" } : { month: "short", day: "numeric" });
