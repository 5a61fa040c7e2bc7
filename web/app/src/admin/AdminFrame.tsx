import { Megaphone, Package, Scale, ShieldCheck, Store } from "lucide-react";
import { useQuery } from "urql";
import { graphql } from "../api/graphql";
import { useLive } from "../api/live";
import { t } from "../lib/i18n";
import { BackToShop, Frame } from "../shell/Frame";
import { NotFound, Query } from "../ui/states";

const Role = graphql(`
  query Role {
    viewer {
      isAdmin
    }
  }
`);
const Queues = graphql(`
  query Queues {
    queues {
      disputes
      reviews
    }
  }
`);
const Changed = graphql(`
  subscription DisputeChanged {
    disputeUpdated {
      id
    }
  }
`);

export default function AdminFrame() {
  return <Query query={Role}>{({ viewer }) => (viewer?.isAdmin ? <Console /> : <NotFound />)}</Query>;
}

function Console() {
  const queues = useQuery({ query: Queues })[0].data?.queues;
  useLive(Changed, {});
  return (
    <Frame
      name={t("平台管理", "Administration")}
      tools={<BackToShop />}
      tabs={[
        { to: "/admin", label: t("门店", "Stores"), icon: Store },
        { to: "/admin/orders", label: t("订单", "Orders"), icon: Package },
        { to: "/admin/disputes", label: t("纠纷", "Disputes"), icon: Scale, count: queues?.disputes },
        { to: "/admin/moderation", label: t("审核", "Moderation"), icon: ShieldCheck, count: queues?.reviews },
        { to: "/admin/announcements", label: t("公告", "Announce"), icon: Megaphone },
      ]}
    />
  );
}
