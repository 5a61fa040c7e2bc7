import { Alert, Button, Center, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { PawPrint } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useQuery, type AnyVariables, type TypedDocumentNode } from "urql";
import { isPassing } from "../api/errors";
import { problemsOf } from "../api/mutate";
import { refresh } from "../api/refresh";
import { t } from "../lib/i18n";

export const Loading = () => (
  <Center className="whole-row" py="xl" role="progressbar" data-pending aria-label={t("加载中", "Loading")}>
    <Loader type="dots" />
  </Center>
);

export const Empty = ({ children }: { children: ReactNode }) => (
  <Stack className="whole-row" align="center" gap="xs" py="xl">
    <ThemeIcon variant="light" size={52} radius="xl">
      <PawPrint />
    </ThemeIcon>
    <Text c="dimmed" ta="center">
      {children}
    </Text>
  </Stack>
);

export const NotFound = () => (
  <Empty>{t("找不到这个页面，或者你无权查看。", "This does not exist, or is not yours to see.")}</Empty>
);

export const Fault = ({ message, retry }: { message: string; retry: () => void }) => (
  <Alert className="whole-row" color="red" title={message}>
    <Button variant="default" size="xs" onClick={retry}>
      {t("重试", "Try again")}
    </Button>
  </Alert>
);

type Props<Data, Variables> = {
  query: TypedDocumentNode<Data, Variables>;
  variables?: NoInfer<Variables>;
  children: (data: Data) => ReactNode;
};

/** Runs a query, and shows that it is loading or has failed until there is data for `children`. */
export function Query<Data, Variables extends AnyVariables>({ query, variables, children }: Props<Data, Variables>) {
  const [{ data: answer, error, fetching }] = useQuery<Data, AnyVariables>({ query, variables });
  // A field that failed is null, which must not pass for an empty cart or a missing order.
  const failed = error && (error.networkError ?? isPassing(error.graphQLErrors));
  const data = failed ? undefined : answer;
  // A refresh that fails leaves the page, and what was typed into it, in place.
  const [last, setLast] = useState({ data, asked: "" });
  const asked = JSON.stringify(variables ?? {});
  if (data && !fetching && (data !== last.data || asked !== last.asked)) setLast({ data, asked });
  const shown = data ?? (failed && asked === last.asked ? last.data : undefined);
  if (shown) return children(shown);
  return error ? (
    <Fault
      message={problemsOf(error)
        .map(({ message }) => message)
        .join(" ")}
      retry={refresh}
    />
  ) : (
    <Loading />
  );
}
