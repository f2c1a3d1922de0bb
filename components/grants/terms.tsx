import { typedIn } from '@/components/form';
import { Field, Input, Select } from '@/components/ui';

const DURATIONS = { 900: '15 minutes', 3600: '1 hour', 14400: '4 hours', 28800: '8 hours' };

export function TermsFields() {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="For">
        <Select name="seconds" defaultValue="3600">
          {Object.entries(DURATIONS).map(([seconds, label]) => (
            <option key={seconds} value={seconds}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Most uses">
        <Input name="uses" type="number" min={1} placeholder="No limit" />
      </Field>
    </div>
  );
}

export const termsIn = (fields: FormData) => ({
  seconds: Number(typedIn(fields, 'seconds')),
  uses: Number(typedIn(fields, 'uses')) || undefined,
});
