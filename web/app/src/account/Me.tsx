import { Paper, ThemeIcon } from "@mantine/core";
import {
  CalendarDays,
  ChevronRight,
  Heart,
  LifeBuoy,
  Package,
  ShieldCheck,
  Store,
  UserRound,
  Wallet,
  type LucideIcon,
} from "lucide-react";
import { graphql, Refusals } from "../api/graphql";
import { client } from "../api/client";
import { endSession } from "../api/session";
import { money } from "../lib/format";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { LinkCard, Page, Row } from "../ui/layout";
import { Face, Person } from "../ui/pictures";
import { Query } from "../ui/states";

const Overview = graphql(
  `
    query Me {
      viewer {
        isAdmin
        balance
        user {
          ...Person
          bio
        }
        memberships {
          store {
            id
            name
          }
        }
      }
    }
  `,
  [Person],
);
const SignOut = graphql(
  `
    mutation SignOut {
      signOut {
        userErrors {
          ...Refusals
        }
      }
    }
  `,
  [Refusals],
);

const Entry = ({ icon: Icon, ...card }: { icon: LucideIcon; to: string; title: string; detail?: string }) => (
  <LinkCard
    {...card}
    left={
      <ThemeIcon variant="light" size={44}>
        <Icon />
      </ThemeIcon>
    }
    right={<ChevronRight />}
  />
);

// This browser forgets the session even when the server cannot be told.
const signOut = () => client.mutation(SignOut, {}).toPromise().then(endSession);

export default function Me() {
  return (
    <Page title={t("我的", "Me")} narrow actions={<Action action={signOut}>{t("退出登录", "Sign out")}</Action>}>
      <Query query={Overview}>
        {({ viewer }) =>
          viewer && (
            <div className="cards">
              <Paper className="whole-row">
                <Row
                  left={<Face user={viewer.user} size={64} />}
                  title={viewer.user.nickname}
                  detail={viewer.user.bio}
                />
              </Paper>
              {viewer.isAdmin && <Entry to="/admin" icon={ShieldCheck} title={t("平台管理", "Administration")} />}
              {viewer.memberships.map(({ store }) => (
                <Entry
                  key={store.id}
                  to={`/store/${store.id}`}
                  icon={Store}
                  title={store.name}
                  detail={t("门店工作台", "Back office")}
                />
              ))}
              <Entry to="/orders" icon={Package} title={t("订单", "Orders")} />
              <Entry to="/bookings" icon={CalendarDays} title={t("我的预约", "My bookings")} />
              <Entry to="/wallet" icon={Wallet} title={t("钱包", "Wallet")} detail={money(viewer.balance)} />
              <Entry to="/favourites" icon={Heart} title={t("收藏", "Favourites")} />
              <Entry to="/cases" icon={LifeBuoy} title={t("纠纷与领养", "Disputes and adoptions")} />
              <Entry to="/profile" icon={UserRound} title={t("资料、地址与宠物", "Profile, addresses and pets")} />
            </div>
          )
        }
      </Query>
    </Page>
  );
}
