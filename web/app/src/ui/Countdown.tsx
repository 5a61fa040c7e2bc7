import { useEffect, useState } from "react";
import { now } from "../api/clock";
import { refresh } from "../api/refresh";
import { t } from "../lib/i18n";

/** Counts down, and then asks the server what has changed until it is given a later moment or removed. */
export function Countdown({ to }: { to: string }) {
  const [shown, show] = useState(now);
  useEffect(() => {
    let late = 0;
    const timer = setInterval(() => {
      show(now());
      if (now() >= Date.parse(to) && late++ % 5 === 0) refresh();
    }, 1000);
    return () => clearInterval(timer);
  }, [to]);
  const left = Math.max(0, Date.parse(to) - shown);
  const days = Math.floor(left / 86_400_000);
  return (
    <b role="timer" style={{ fontVariantNumeric: "tabular-nums", whiteSpace: "nowrap" }}>
      {days > 0 && t(`${days}天 `, `${days}d `)}
      {new Date(left).toISOString().slice(11, 19)}
    </b>
  );
}
