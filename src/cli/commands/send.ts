import { Command } from 'commander';
import { explain, plural } from '../../util/text.ts';
import { isHttpUrl } from '../../util/urls.ts';
import { forEachFile, loadRun } from '../files.ts';
import { httpUrl, otlpSetting, PROTOCOLS, type Protocol, protocolOption } from '../options.ts';
import { print } from '../output.ts';

function tracesUrl(endpoint: string): string {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(\/v1\/traces)?\/*$/, '/v1/traces');
  return url.href;
}

async function send(
  files: string[],
  options: { endpoint?: string; protocol?: Protocol },
  command: Command,
): Promise<void> {
  if (!options.endpoint && !otlpSetting('ENDPOINT'))
    command.error('error: give --endpoint, or set OTEL_EXPORTER_OTLP_ENDPOINT');
  // The exporter would ignore a bad address and use its own default.
  if (!options.endpoint && !isHttpUrl(otlpSetting('ENDPOINT') ?? ''))
    command.error('error: the OTLP endpoint setting must be an address that starts with http:// or https://');
  const asked = options.protocol ?? otlpSetting('PROTOCOL') ?? 'http/protobuf';
  const protocol =
    PROTOCOLS.find((known) => known === asked) ??
    command.error(`error: the protocol ${asked} is not supported; use ${PROTOCOLS.join(' or ')}`);
  const { sendTrace } = await import('../otlp.ts');
  await forEachFile(files, async (file) => {
    const trace = await sendTrace(await loadRun(file), protocol, options.endpoint && tracesUrl(options.endpoint)).catch(
      (error) => {
        throw new Error(`${file}: ${explain(error).en}`);
      },
    );
    print(`${file}: sent trace ${trace.id}, ${plural(trace.spans.length, 'span')}`);
  });
}

export const sendCommand = new Command('send')
  .description('send runs to an OpenTelemetry receiver such as Langfuse, Phoenix or Jaeger')
  .argument('<files...>', 'recordings or HARs')
  .option('--endpoint <url>', 'the receiver; /v1/traces is added where it is missing', httpUrl)
  .addOption(protocolOption('the encoding (default: OTEL_EXPORTER_OTLP_PROTOCOL, else http/protobuf)'))
  .addHelpText(
    'after',
    '\nThe OTEL_EXPORTER_OTLP_* settings give headers, compression, time-out and certificates.\n\nExample:\n  crew-recorder send record/run-*.json --endpoint http://localhost:4318',
  )
  .action(send);
