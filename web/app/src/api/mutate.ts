import type { AnyVariables, CombinedError, TypedDocumentNode } from "urql";
import { t } from "../lib/i18n";
import { client } from "./client";
import { refresh } from "./refresh";

export type Problem = { message: string; code?: string; field?: string[] | null };

/** A mutation that did not succeed. Unless it is `refused`, it may have taken effect all the same. */
export class Failure extends Error {
  constructor(
    readonly problems: Problem[],
    readonly refused: boolean,
  ) {
    super(problems.map(({ message }) => message).join(" "));
  }
}

export function problemsOf(error?: CombinedError): Problem[] {
  if (!error?.graphQLErrors.length)
    return [{ message: t("连不上服务器，请重试。", "The server cannot be reached. Please try again.") }];
  return error.graphQLErrors.map(({ message, extensions }) => ({
    message,
    field: Array.isArray(extensions.field) ? extensions.field : null,
  }));
}

/** Returns the payload of a mutation, or throws a Failure. `succeeded` accepts a payload that has errors too. */
export async function mutate<Data extends Record<string, { userErrors: Problem[] }>, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  succeeded = (payload: Data[keyof Data]) => payload.userErrors.length === 0,
) {
  const { data, error } = await client.mutation(document, variables);
  if (!data) throw new Failure(problemsOf(error), false);
  refresh();
  const payload = Object.values(data)[0] as Data[keyof Data];
  if (!succeeded(payload)) throw new Failure(payload.userErrors, true);
  return payload;
}
