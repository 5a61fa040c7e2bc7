import { Alert, Button, Group, Stack } from "@mantine/core";
import { createContext, use, useState, type ReactNode } from "react";
import type { Problem } from "../api/mutate";
import { useAttempt, type Attempts } from "./useAttempt";

function read(form: HTMLFormElement) {
  const data = new FormData(form);
  const text = (name: string) => String(data.get(name) ?? "");
  return {
    text,
    optional: (name: string) => text(name) || null,
    choice: <Value extends string>(name: string) => text(name) as Value,
    checked: (name: string) => data.has(name),
    list: (name: string) => data.getAll(name).map(String),
    file: (name: string) => data.get(name) as File,
  };
}
export type Values = ReturnType<typeof read>;

export type FormProps = {
  action: (values: Values, idempotencyKey: string) => Promise<unknown>;
  /** The button's label. */
  submit: string;
  /** Empties the fields after a success. */
  reset?: boolean;
  /** Puts the button beside the one field. */
  inline?: boolean;
  /** From a parent that outlives the form, so that an unanswered attempt keeps its key. */
  attempts?: Attempts;
  children?: ReactNode;
};

/** Empties a form, but for what was typed while it was on its way. */
function empty(form: HTMLFormElement, sent: Values) {
  const typed = [...form.querySelectorAll<HTMLInputElement>("input[data-field], textarea[data-field]")].map((input) => {
    const was = sent.text(input.name);
    return { input, since: input.value.startsWith(was) ? input.value.slice(was.length) : input.value };
  });
  form.reset();
  for (const { input, since } of typed) if (since) input.value = since;
}

const fieldName = ({ field }: Problem) => field?.filter((step) => step !== "input").join(".") ?? "";
const FieldProblems = createContext<Problem[]>([]);

/** Returns the refusal for a field, which is named after its argument: "contact.phone". */
export const useFieldError = (name: string) =>
  use(FieldProblems).find((problem) => fieldName(problem) === name)?.message;

/** Submits its fields, and shows each refusal beside the field that it names, or else above the button. */
export function Form({ action, submit, reset, inline, attempts, children }: FormProps) {
  const own = useAttempt();
  const { attempt, busy } = attempts ?? own;
  const [placed, setPlaced] = useState<Problem[]>([]);
  const [others, setOthers] = useState<Problem[]>([]);

  function report(form: HTMLFormElement, sent: Values, problems: Problem[]) {
    const inputOf = (problem: Problem) =>
      form.querySelector<HTMLElement>(`[data-field="${CSS.escape(fieldName(problem))}"]`);
    setPlaced(problems.filter(inputOf));
    setOthers(problems.filter((problem) => !inputOf(problem)));
    problems.map(inputOf).find(Boolean)?.focus();
    if (reset && problems.length === 0) empty(form, sent);
  }

  const button = (
    <Button type="submit" loading={busy} flex="none">
      {submit}
    </Button>
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation(); // A dialog's form can lie within another in React's tree.
        const form = event.currentTarget;
        if (form.querySelector("[data-pending]")) return; // A field is still loading or uploading.
        const values = read(form);
        void attempt(
          (key) => action(values, key),
          (problems) => report(form, values, problems),
        );
      }}
    >
      <FieldProblems value={placed}>
        <Stack gap="sm">
          {inline ? (
            <Group gap="xs" align="start" wrap="nowrap">
              {children}
              {button}
            </Group>
          ) : (
            children
          )}
          {others.length > 0 && (
            <Alert color="red">
              {others.map(({ message }, i) => (
                <div key={i}>{message}</div>
              ))}
            </Alert>
          )}
          {!inline && button}
        </Stack>
      </FieldProblems>
    </form>
  );
}
