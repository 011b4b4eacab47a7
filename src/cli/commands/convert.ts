import { Command, Option } from 'commander';
import { harFile } from '../../formats/har/write.ts';
import { recordingFile } from '../../formats/recording/write.ts';
import type { Run } from '../../model/run.ts';
import type { Body } from '../../util/bytes.ts';
import { loadRun, writeOutput } from '../files.ts';
import { type Protocol, protocolOption } from '../options.ts';
import { print } from '../output.ts';
import { VERSION } from '../paths.ts';

interface Options {
  to: keyof typeof WRITERS;
  out: string;
  protocol?: Protocol;
}

const WRITERS = {
  recording: async ({ recording }: Run): Promise<Body> => recordingFile(recording),
  har: async ({ recording }: Run): Promise<Body> => harFile(recording, VERSION),
  otlp: async (run: Run, { out, protocol }: { out: string; protocol?: Protocol }): Promise<Body> =>
    (await import('../otlp.ts')).encodeOtlp(
      run,
      protocol ?? (/\.(pb|binpb|bin|protobuf)$/i.test(out) ? 'http/protobuf' : 'http/json'),
    ),
};

async function convert(file: string, options: Options): Promise<void> {
  await writeOutput(options.out, await WRITERS[options.to](await loadRun(file), options));
  print(`Wrote ${options.out}`);
}

export const convertCommand = new Command('convert')
  .description('write a run in another format, with keys masked')
  .argument('<file>', 'a recording or a HAR')
  .addOption(new Option('--to <format>', 'the format to write').choices(Object.keys(WRITERS)).makeOptionMandatory())
  .requiredOption('--out <file>', 'the file to write')
  .addOption(protocolOption('the encoding of OTLP (default: protobuf for a .pb file, else JSON)'))
  .addHelpText('after', '\nExample:\n  crew-recorder convert saved.har --to recording --out run-saved.json')
  .action(convert);
