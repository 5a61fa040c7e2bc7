import { ThemeIcon } from "@mantine/core";
import { Scissors } from "lucide-react";
import { graphql, More } from "../api/graphql";
import { dotted } from "../lib/format";
import { t } from "../lib/i18n";
import { ButtonLink, LinkCard, Page } from "../ui/layout";
import { Paged } from "../ui/Paged";
import { Price } from "../ui/Price";

const List = graphql(
  `
    query Services($after: String) {
      services(after: $after) {
        nodes {
          id
          name
          description
          price
          minutes
          store {
            name
          }
        }
        pageInfo {
          ...More
        }
      }
    }
  `,
  [More],
);

export default function Services() {
  return (
    <Page
      title={t("预约服务", "Book a visit")}
      actions={<ButtonLink to="/bookings">{t("我的预约", "My bookings")}</ButtonLink>}
    >
      <Paged
        query={List}
        variables={{}}
        select={(data) => data.services}
        layout="cards"
        empty={t("暂时没有可预约的服务。", "No services are offered yet.")}
      >
        {({ id, name, description, price, minutes, store }) => (
          <LinkCard
            to={`/services/${id}`}
            left={
              <ThemeIcon variant="light" size={48}>
                <Scissors />
              </ThemeIcon>
            }
            title={name}
            detail={
              <>
                <div>{description}</div>
                {dotted(store.name, t(`${minutes} 分钟`, `${minutes} min`))}
              </>
            }
            right={<Price amount={price} />}
          />
        )}
      </Paged>
    </Page>
  );
}
