import { Button, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { addDays, day } from "../lib/format";
import { t } from "../lib/i18n";

type Props = { value: string; onChange: (date: string) => void; min?: string };

/** A week of days to tap, and a date field that jumps to another week. */
export function DayPicker({ value, onChange, min }: Props) {
  const [first, setFirst] = useState(min ?? value);
  return (
    <Stack gap="xs">
      <TextInput
        type="date"
        label={t("日期", "Day")}
        value={value}
        min={min}
        max="9999-01-01"
        onChange={({ target }) => {
          if (!target.value) return;
          setFirst(target.value);
          onChange(target.value);
        }}
      />
      <SimpleGrid cols={7} spacing={4}>
        {Array.from({ length: 7 }, (_, i) => addDays(first, i)).map((date) => (
          <Button
            key={date}
            h={52}
            px={0}
            fz="xs"
            lh={1.5}
            variant={date === value ? "filled" : "light"}
            aria-pressed={date === value}
            aria-label={day(date)}
            onClick={() => onChange(date)}
          >
            <Stack gap={6} component="span">
              <span>{day(date, { weekday: "short" })}</span>
              <big>{Number(date.slice(8))}</big>
            </Stack>
          </Button>
        ))}
      </SimpleGrid>
    </Stack>
  );
}
