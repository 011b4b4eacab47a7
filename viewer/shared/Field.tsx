import { useId } from 'preact/hooks';

interface Props {
  label: string;
  value: string;
  onValue(value: string): void;
  /** Makes it a text area. */
  rows?: number;
  type?: 'text' | 'password' | 'number' | 'date' | 'search' | 'url';
  placeholder?: string;
  min?: number;
  max?: number;
}

export function Field({ label, onValue, rows, type = 'text', ...rest }: Props) {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) => onValue(currentTarget.value);
  const id = useId();
  const control = { id, onInput, ...rest };
  // Preact's types tie each `type` to roles of its own, which a union cannot satisfy.
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea rows={rows} {...control} /> : <input type={type as 'text'} autocomplete="off" {...control} />}
    </div>
  );
}

export function Choice({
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
