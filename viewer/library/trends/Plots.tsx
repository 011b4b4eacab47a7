import { Fold } from '../../shared/components.tsx';
import { joined } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import type { Point, Series } from './series.ts';

const [TOP, BOTTOM, HEIGHT] = [18, 108, 150];
/** Each version gets room for its label, and a long history scrolls. */
const COLUMN = 72;
const LONGEST_LINE = 11;
const LINE_HEIGHT = 16;

/** A label too long for its column, such as "at least $0.0302", has its last word on a second line. */
const linesOf = (label: string) => (label.length > LONGEST_LINE ? label.split(/ (?=\S+$)/) : [label]);

export const versionName = (number: number): string => t(`Version ${number}`, `版本 ${number}`);

function Plot({ name, top, topLabel, points }: Series) {
  const x = (position: number) => `${(100 * (position + 0.5)) / points.length}%`;
  const y = (value: number) => BOTTOM - (top > 0 ? ((BOTTOM - TOP) * Math.max(0, value)) / top : 0);
  const extra = points.some(({ label }) => linesOf(label).length > 1) ? LINE_HEIGHT : 0;
  const wordsOf = ({ version, label, detail }: Point) => joined(name, versionName(version), label, detail);
  return (
    <figure class="trend-plot">
      <figcaption>{name}</figcaption>
      <div class="trend-scroll">
        <svg width="100%" height={HEIGHT + extra} style={{ minWidth: points.length * COLUMN }} aria-label={name}>
          {[TOP, BOTTOM].map((level) => (
            <line key={level} class="axis" x1="0" x2="100%" y1={level} y2={level} />
          ))}
          <text class="scale" y={TOP - 5}>
            {topLabel}
          </text>
          <text class="scale" y={BOTTOM - 4}>
            {topLabel && 0}
          </text>
          {points.map(({ at }, position) => {
            const next = points[position + 1]?.at;
            return (
              at &&
              next && (
                <line
                  key={position}
                  class="link"
                  x1={x(position)}
                  x2={x(position + 1)}
                  y1={y(at.value)}
                  y2={y(next.value)}
                />
              )
            );
          })}
          {points.map((point, position) => (
            <g key={point.version}>
              <a href={point.address} aria-label={wordsOf(point)}>
                <title>{wordsOf(point)}</title>
                <rect x={x(position - 0.5)} width={`${100 / points.length}%`} height={HEIGHT + extra} rx="6" />
                {point.at && (
                  <>
                    <line class="span" x1={x(position)} x2={x(position)} y1={y(point.at.low)} y2={y(point.at.high)} />
                    <circle cx={x(position)} cy={y(point.at.value)} r="5" />
                  </>
                )}
              </a>
              {linesOf(point.label).map((line, row) => (
                <text key={line} class="value" x={x(position)} y={BOTTOM + 21 + row * LINE_HEIGHT}>
                  {line}
                </text>
              ))}
              <text class="value scale" x={x(position)} y={BOTTOM + 37 + extra}>
                {versionName(point.version)}
              </text>
            </g>
          ))}
        </svg>
      </div>
    </figure>
  );
}

const Table = ({ series }: { series: Series[] }) => (
  <div class="trend-scroll">
    <table class="trend-table">
      <thead>
        <tr>
          <td />
          {series[0]?.points.map(({ version }) => (
            <th key={version} scope="col">
              {versionName(version)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {series.map(({ id, name, points }) => (
          <tr key={id}>
            <th scope="row">{name}</th>
            {points.map(({ version, label, detail, address }) => (
              <td key={version}>
                <a href={address}>{label}</a>
                <small class="muted">{detail}</small>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

export const Plots = ({ series }: { series: Series[] }) => (
  <>
    <div class="trend-plots">
      {series.map((one) => (
        <Plot key={one.id} {...one} />
      ))}
    </div>
    <Fold title={t('As a table', '以表格顯示')}>
      <Table series={series} />
    </Fold>
  </>
);
