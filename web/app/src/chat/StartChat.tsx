import { useNavigate } from "react-router";
import { graphql, Refusals, type VariablesOf } from "../api/graphql";
import { mutate } from "../api/mutate";
import { t } from "../lib/i18n";
import { useSignedIn } from "../shell/SignedIn";
import { Action } from "../ui/Action";

const Start = graphql(
  `
    mutation StartChat($storeId: ID, $userId: ID) {
      conversationStart(storeId: $storeId, userId: $userId) {
        conversation {
          id
        }
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

export function StartChat(other: VariablesOf<typeof Start>) {
  const navigate = useNavigate();
  const signedIn = useSignedIn();
  const start = () => mutate(Start, other).then(({ conversation }) => navigate(`/chats/${conversation?.id}`));
  return (
    <Action action={signedIn(start)}>{other.storeId ? t("联系门店", "Ask the store") : t("私信", "Message")}</Action>
  );
}
