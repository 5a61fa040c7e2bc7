import { useRef, useState } from "react";
import { Failure, type Problem } from "../api/mutate";
import { t } from "../lib/i18n";

// Unlike randomUUID, this works on plain HTTP too.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// A key is only ever reused after an attempt that got no answer.
const explain = (problem: Problem): Problem =>
  problem.code === "KEY_REUSED"
    ? {
        message: t(
          "上一次提交其实已经成功，请先查看结果，再决定是否重新提交。",
          "Your last attempt went through after all. Check it before you send another.",
        ),
      }
    : problem;

/** Runs one action at a time. Its idempotency key stays the same until the server has said yes or no. */
export function useAttempt() {
  const key = useRef<string>(null);
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const [unanswered, setUnanswered] = useState(false);

  function settle() {
    key.current = null;
    setUnanswered(false);
  }

  async function attempt(action: (key: string) => Promise<unknown>, report: (problems: Problem[]) => void) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await action((key.current ??= newKey()));
      settle();
      report([]);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.refused) settle();
      else if (!error.problems.some(({ field }) => field)) setUnanswered(true);
      report(error.problems.map(explain));
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return { attempt, busy, unanswered };
}
export type Attempts = ReturnType<typeof useAttempt>;
