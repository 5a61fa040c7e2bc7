import { Button, Input, SimpleGrid, Stack } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { Failure } from "../api/mutate";
import { addDays, clockTime, today } from "../lib/format";
import { t } from "../lib/i18n";
import { DayPicker } from "../ui/DayPicker";
import { useFieldError, type Values } from "../ui/Form";
import { Empty, Query } from "../ui/states";

const Slots = graphql(`
  query Slots($serviceId: ID!, $date: Date!, $staffId: ID, $petProfileId: ID, $rescheduling: ID) {
    slots(
      serviceId: $serviceId
      date: $date
      staffId: $staffId
      petProfileId: $petProfileId
      rescheduling: $rescheduling
    ) {
      startsAt
      price
      terms {
        fees {
          from
          amount
        }
      }
    }
  }
`);

type Props = {
  timeZone: string;
  of: { serviceId: string; staffId?: string | null; petProfileId?: string | null; rescheduling?: string };
  /** Shown once a slot is chosen. */
  children?: (slot: ResultOf<typeof Slots>["slots"][number]) => ReactNode;
};

/** Chooses a day and a free time, and gives the form its `startsAt` and `expectedTotal`. */
export function SlotPicker({ timeZone, of, children }: Props) {
  const [date, setDate] = useState(() => addDays(today(timeZone), 1));
  const [chosen, choose] = useState<string>();
  const error = useFieldError("startsAt");
  return (
    <Stack gap="sm" data-field="startsAt">
      <DayPicker value={date} onChange={setDate} min={today(timeZone)} />
      <Query key={date} query={Slots} variables={{ ...of, date }}>
        {({ slots }) => {
          if (slots.length === 0)
            return <Empty>{t("这天没有空位，换一天试试。", "Nothing is free that day. Try another.")}</Empty>;
          const slot = slots.find(({ startsAt }) => startsAt === chosen);
          return (
            <>
              <SimpleGrid cols={4} spacing="xs" role="group" aria-label={t("时间", "Time")}>
                {slots.map(({ startsAt }) => (
                  <Button
                    key={startsAt}
                    px={0}
                    variant={startsAt === chosen ? "filled" : "default"}
                    aria-pressed={startsAt === chosen}
                    onClick={() => choose(startsAt)}
                  >
                    {clockTime(startsAt, timeZone)}
                  </Button>
                ))}
              </SimpleGrid>
              {slot && (
                <>
                  <input type="hidden" name="startsAt" value={slot.startsAt} />
                  <input type="hidden" name="expectedTotal" value={slot.price} />
                  {children?.(slot)}
                </>
              )}
            </>
          );
        }}
      </Query>
      {error && <Input.Error role="alert">{error}</Input.Error>}
    </Stack>
  );
}

/** Reads the picker's choice from a form. */
export function chosenStart({ text }: Values) {
  if (text("startsAt")) return text("startsAt");
  throw new Failure([{ field: ["startsAt"], message: t("请选择时间。", "Choose a time.") }], false);
}
