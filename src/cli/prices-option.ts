import { Option } from 'commander';

export const pricesOption = (): Option =>
  new Option('--prices <file>', 'your own prices by model, which override the built-in list');
