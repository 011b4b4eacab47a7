import { useId } from 'preact/hooks';
import { sum } from '../../src/util/json.ts';

interface Props {
  label: string;
  value: string;
  onValue(value: string): void;
  /** Makes it a text area of at least this many rows, which grows with its text. */
  rows?: number;
  type?: 'text' | 'password' | 'number' | 'date' | 'search' | 'url';
  placeholder?: string;
  min?: number;
  max?: number;
}

const MAX_ROWS = 24;
const ROW_WIDTH = 60;

/** About how many rows the text fills. A Chinese character is twice as wide as a Latin one. */
function rowsFor(text: string): number {
  const lines = text
    .slice(0, MAX_ROWS * ROW_WIDTH)
    .replace(/\P{ASCII}/gu, '..')
    .split('\n');
  return Math.min(MAX_ROWS, sum(lines.map(({ length }) => Math.ceil(length / ROW_WIDTH) || 1)));
}

export function Field({ label, onValue, rows, type = 'text', ...rest }: Props) {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) => onValue(currentTarget.value);
  const id = useId();
  const control = { id, onInput, ...rest };
  // Preact's types tie each `type` to roles of its own, which a union cannot satisfy.
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea rows={Math.max(rows, rowsFor(rest.value))} {...control} />
      ) : (
        <input type={type as 'text'} autocomplete="off" {...control} />
      )}
    </div>
  );
}

export function SelectField({
  label,
  value,
  options,
  onValue,
}: Pick<Props, 'label' | 'value' | 'onValue'> & { options: [value: string, name: string][] }) {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => onValue(currentTarget.value)}>
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
