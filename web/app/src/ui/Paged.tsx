import { Button } from "@mantine/core";
import { Fragment, useState, type ReactNode } from "react";
import type { AnyVariables, TypedDocumentNode } from "urql";
import type { More, ResultOf } from "../api/graphql";
import { t } from "../lib/i18n";
import { Empty, Query } from "./states";

type Props<Data, Variables, Node> = {
  /** Takes `$after`. */
  query: TypedDocumentNode<Data, Variables>;
  variables: NoInfer<Variables>;
  select: (data: Data) => { nodes: Node[]; pageInfo: ResultOf<typeof More> } | null | undefined;
  /** What to say when there is nothing. */
  empty?: string;
  layout?: "list" | "tiles" | "cards";
  children: (node: Node) => ReactNode;
};
type Identified = { id: string };

/** Shows a connection, a page at a time. */
export function Paged<Data, Variables extends AnyVariables, Node extends Identified>(
  props: Props<Data, Variables, Node>,
) {
  return (
    <div className={props.layout ?? "list"}>
      <Pages key={JSON.stringify(props.variables)} {...props} />
    </div>
  );
}

// Each page starts where the one before it ends now, so a refresh leaves no gaps.
function Pages<Data, Variables extends AnyVariables, Node extends Identified>(props: Props<Data, Variables, Node>) {
  const { query, variables, select, empty, children } = props;
  const [continued, setContinued] = useState(false);
  return (
    <Query query={query} variables={variables}>
      {(data) => {
        const page = select(data);
        if (!page?.nodes.length) return empty && <Empty>{empty}</Empty>;
        return (
          <>
            {page.nodes.map((node) => (
              <Fragment key={node.id}>{children(node)}</Fragment>
            ))}
            {page.pageInfo.hasNextPage &&
              (continued ? (
                <Pages {...props} empty={undefined} variables={{ ...variables, after: page.pageInfo.endCursor }} />
              ) : (
                <Button className="whole-row" variant="subtle" onClick={() => setContinued(true)}>
                  {t("加载更多", "Show more")}
                </Button>
              ))}
          </>
        );
      }}
    </Query>
  );
}
