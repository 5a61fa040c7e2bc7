import { Divider } from "@mantine/core";
import { dotted, money } from "../lib/format";
import { t } from "../lib/i18n";
import { Fact, Row } from "../ui/layout";
import { Price } from "../ui/Price";

type Props = { total: string; lines: { name: string; variantName: string; quantity: number; total: string }[] };

/** The lines and total of an order or a quote. */
export const Lines = ({ lines, total }: Props) => (
  <>
    {lines.map((line, i) => (
      <Row
        key={i}
        title={line.name}
        detail={dotted(line.variantName, `× ${line.quantity}`)}
        right={money(line.total)}
      />
    ))}
    <Divider />
    <Fact label={t("合计", "Total")}>
      <Price amount={total} />
    </Fact>
  </>
);
