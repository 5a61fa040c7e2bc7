import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { t } from "../lib/i18n";
import { Action } from "../ui/Action";
import { DeleteDialog } from "../ui/Dialog";
import { Card, Row } from "../ui/layout";
import { Picture } from "../ui/pictures";
import { useStore } from "./context";

type Props = {
  item: { name: string; listed: boolean; pictures: { thumbnailUrl: string }[] };
  detail?: string;
  list: (listed: boolean) => Promise<unknown>;
  remove: () => Promise<unknown>;
  /** The buttons for those who may edit. */
  editors: ReactNode;
  children?: ReactNode;
};

/** A product or a pet, as its store sees it. */
export function ItemCard({ item, detail, list, remove, editors, children }: Props) {
  const { may } = useStore();
  return (
    <Card>
      <Row
        left={<Picture src={item.pictures[0]?.thumbnailUrl} size={56} />}
        title={item.name}
        detail={detail}
        right={!item.listed && <Badge color="gray">{t("已下架", "Delisted")}</Badge>}
      />
      {children}
      <Group gap="xs">
        <Action size="xs" action={() => list(!item.listed)}>
          {item.listed ? t("下架", "Delist") : t("上架", "List")}
        </Action>
        {may("CATALOG_EDIT") && (
          <>
            {editors}
            <DeleteDialog action={remove} />
          </>
        )}
      </Group>
    </Card>
  );
}
