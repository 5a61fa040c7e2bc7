import { Button, Group, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useEffect, useRef } from "react";
import { useLocation, useSearchParams } from "react-router";

/** Keeps a filter in the address, so that Back and links keep it too. */
export function useFilter<Value extends string = string>(name: string) {
  const [params, setParams] = useSearchParams();
  const { pathname } = useLocation();
  function set(value: string) {
    if (location.pathname !== pathname) return; // A delayed search must not call back someone who is leaving.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true });
  }
  return [params.get(name) as Value | null, set] as const;
}

/** Shows a filter that a link or Back has changed, but never overwrites typing. */
function useShown(value: string | null) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value ?? "";
  }, [value]);
  return input;
}

export function SearchFilter({ name = "search", label }: { name?: string; label: string }) {
  const [value, set] = useFilter(name);
  const setSoon = useDebouncedCallback(set, 250);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      ref={useShown(value)}
      onChange={(event) => setSoon(event.target.value.trim())}
    />
  );
}

/** One choice among a few. The value "" stands for no filter. */
export function ChoiceFilter({ name, choices }: { name: string; choices: [value: string, label: string][] }) {
  const [chosen, set] = useFilter(name);
  return (
    <Group gap={6} wrap="nowrap" p={4} m={-4} style={{ overflowX: "auto" }}>
      {choices.map(([value, label]) => {
        const pressed = value === (chosen ?? "");
        return (
          <Button
            key={value}
            size="xs"
            radius="xl"
            flex="none"
            variant={pressed ? "filled" : "default"}
            aria-pressed={pressed}
            onClick={() => set(value)}
          >
            {label}
          </Button>
        );
      })}
    </Group>
  );
}

export function DateFilter({ name, label }: { name: string; label: string }) {
  const [value, set] = useFilter(name);
  return (
    <TextInput
      type="date"
      aria-label={label}
      leftSection={<small>{label}</small>}
      leftSectionWidth={44}
      ref={useShown(value)}
      onChange={(event) => set(event.target.value)}
    />
  );
}
