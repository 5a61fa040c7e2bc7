import { Button, type ButtonProps, type ElementProps } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import type { Problem } from "../api/mutate";
import { useAttempt } from "./useAttempt";

type Props = ButtonProps &
  ElementProps<"button", keyof ButtonProps> & { action: (idempotencyKey: string) => Promise<unknown> };

/** A button that runs a mutation at once. */
export function Action({ action, ...button }: Props) {
  const { attempt, busy } = useAttempt();
  // Disabling it while it is busy would take the keyboard's focus away.
  return (
    <Button
      variant="default"
      aria-busy={busy}
      opacity={busy ? 0.6 : 1}
      onClick={() => attempt(action, complain)}
      {...button}
    />
  );
}

export const announce = (message: string) => notifications.show({ message, color: "teal" });
export const complain = (problems: Problem[]) =>
  problems.forEach(({ message }) => notifications.show({ message, color: "red" }));
