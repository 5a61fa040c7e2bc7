import { graphql, More } from "../api/graphql";
import { DisputeCard, DisputeSummary } from "../chat/DisputeCard";
import { t } from "../lib/i18n";
import { ChoiceFilter, useFilter } from "../ui/filters";
import { ButtonLink, Page } from "../ui/layout";
import { Paged } from "../ui/Paged";

const List = graphql(
  `
    query Disputes($status: DisputeStatus, $after: String) {
      disputes(status: $status, after: $after) {
        nodes {
          ...DisputeSummary
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [DisputeSummary, More],
);

export default function Disputes() {
  const [status] = useFilter<"CLOSED">("status");
  return (
    <Page title={t("纠纷", "Disputes")}>
      <ChoiceFilter
        name="status"
        choices={[
          ["", t("处理中", "Open")],
          ["CLOSED", t("已裁决", "Ruled")],
        ]}
      />
      <Paged
        query={List}
        variables={{ status: status ?? "OPEN" }}
        select={(data) => data.disputes}
        layout="cards"
        empty={t("这里没有纠纷。", "No disputes here.")}
      >
        {(dispute) => (
          <DisputeCard dispute={dispute}>
            {dispute.status === "OPEN" && (
              <ButtonLink to={dispute.id} variant="filled">
                {t("处理", "Review")}
              </ButtonLink>
            )}
          </DisputeCard>
        )}
      </Paged>
    </Page>
  );
}
