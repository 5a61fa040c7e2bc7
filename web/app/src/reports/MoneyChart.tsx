import "@mantine/charts/styles.css";
import { BarChart } from "@mantine/charts";
import { money } from "../lib/format";
import { locale } from "../lib/i18n";

const colours = ["clay.5", "teal.5", "yellow.5", "indigo.4", "pink.4", "lime.6", "cyan.5", "gray.5"];
const short = new Intl.NumberFormat(locale, { notation: "compact" });

type Props = { periods: string[]; series: { label: string; amounts: string[] }[]; stacked?: boolean };

export const MoneyChart = ({ periods, series, stacked }: Props) => (
  <BarChart
    h={300}
    withLegend
    type={stacked ? "stacked" : "default"}
    dataKey="period"
    valueFormatter={money}
    barChartProps={{ stackOffset: "sign" }}
    yAxisProps={{ width: 44, tickFormatter: short.format }}
    data={periods.map((period, i) => ({
      period,
      ...Object.fromEntries(series.map(({ amounts }, n) => [`series${n}`, Number(amounts[i])])),
    }))}
    series={series.map(({ label }, n) => ({ name: `series${n}`, label, color: colours[n % colours.length] }))}
  />
);
