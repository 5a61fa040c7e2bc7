import { Button, FileButton } from "@mantine/core";
import { ImagePlus } from "lucide-react";
import { useRef } from "react";
import { complain } from "./Action";
import { useAttempt } from "./useAttempt";

type Props = { label: string; action: (file: File, idempotencyKey: string) => Promise<unknown> };

/** Asks for a picture, and runs a mutation with it. */
export function UploadButton({ label, action }: Props) {
  const { attempt, busy } = useAttempt();
  const reset = useRef<() => void>(null);
  async function upload(file: File | null) {
    if (file) await attempt((key) => action(file, key), complain);
    reset.current?.();
  }
  return (
    <FileButton accept="image/*" resetRef={reset} onChange={upload}>
      {(props) => (
        <Button
          variant="default"
          size="xs"
          leftSection={<ImagePlus />}
          loading={busy}
          data-pending={busy || undefined}
          {...props}
        >
          {label}
        </Button>
      )}
    </FileButton>
  );
}
