import { Button, Modal, Text, type ButtonProps } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useRef } from "react";
import { refresh } from "../api/refresh";
import { t } from "../lib/i18n";
import { Form, type FormProps } from "./Form";
import { useAttempt } from "./useAttempt";

type Props = Pick<FormProps, "action" | "children"> & Pick<ButtonProps, "variant" | "size"> & { label: string };

/** A button that asks for details, or just for confirmation, before it runs a mutation. */
export function Dialog({ label, action, children, variant = "default", size }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const attempts = useAttempt();
  const root = useRef<HTMLDivElement>(null);
  // One that stayed mounted may still be hidden when the library tries to focus it.
  const focus = () => root.current?.querySelector<HTMLElement>("[role=dialog]:not(:focus-within)")?.focus();
  function leave() {
    if (attempts.busy) return;
    if (attempts.unanswered) refresh();
    close();
  }
  return (
    <>
      <Button variant={variant} size={size} onClick={open}>
        {label}
      </Button>
      <Modal
        ref={root}
        opened={opened}
        onEnterTransitionEnd={focus}
        onClose={leave}
        keepMounted={attempts.unanswered} // Trying again must send what was typed, not the defaults.
        title={<b>{label}</b>}
        centered
        closeButtonProps={{ "aria-label": t("关闭", "Close") }}
      >
        <Form
          attempts={attempts}
          submit={t("确定", "Confirm")}
          action={(values, key) => action(values, key).then(close)}
        >
          {attempts.unanswered && (
            <Text size="sm" c="dimmed">
              {t(
                "上一次提交没有得到答复，可能已经生效。再次确定是重试那一次提交。",
                "Your last attempt got no answer, and may have gone through. Confirm tries that attempt again.",
              )}
            </Text>
          )}
          {children}
        </Form>
      </Modal>
    </>
  );
}

export const DeleteDialog = ({ action }: Pick<Props, "action">) => (
  <Dialog label={t("删除", "Delete")} variant="subtle" size="xs" action={action}>
    <Text>{t("删除后无法恢复。", "This cannot be undone.")}</Text>
  </Dialog>
);
