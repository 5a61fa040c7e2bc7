import {
  NativeSelect,
  Textarea,
  TextInput,
  type NativeSelectProps,
  type TextareaProps,
  type TextInputProps,
} from "@mantine/core";
import { t } from "../lib/i18n";
import { useFieldError } from "./Form";

type Named = { name: string };
const useField = (name: string) => ({ "data-field": name, error: useFieldError(name), withAsterisk: false });

export const Field = (props: TextInputProps & Named) => <TextInput {...useField(props.name)} {...props} />;
export const LongField = (props: TextareaProps & Named) => <Textarea rows={3} {...useField(props.name)} {...props} />;
export const SelectField = (props: NativeSelectProps & Named) => <NativeSelect {...useField(props.name)} {...props} />;
export const MoneyField = (props: TextInputProps & Named) => <Field inputMode="decimal" leftSection="¥" {...props} />;
export const ReasonField = () => <LongField name="reason" label={t("原因", "Reason")} required />;
