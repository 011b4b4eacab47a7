import type { Tool, Writer } from '../../model/provider.ts';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';
import { excerpt, UserError } from '../../util/text.ts';

/** A list, one tool, or a request that holds a list. */
function listIn(given: unknown): JsonObject[] {
  const { tools, functions } = asObject(given);
  const list = [('type' in asObject(given) ? given : (tools ?? functions)) ?? given].flat();
  if (list.every(isObject)) return list;
  throw new UserError(
    'The tools should be a JSON list of {name, description, parameters}, or of tools as an API declares them.',
    '工具應該是 {name, description, parameters} 的 JSON 清單，或是各 API 宣告工具的格式。',
  );
}

/** Gemini's own schemas name their types in capitals. */
function asJsonSchema(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(asJsonSchema);
  if (!isObject(schema)) return schema;
  const lowered = (key: string, value: unknown) =>
    key === 'type' && typeof value === 'string' ? value.toLowerCase() : asJsonSchema(value);
  return Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, lowered(key, value)]));
}

function readAnyForm(tool: JsonObject): Tool[] {
  const declarations = asObjects([tool.functionDeclarations ?? tool.function_declarations].flat());
  if (declarations.length > 0)
    return declarations.flatMap((one) => readAnyForm({ ...one, parameters: asJsonSchema(one.parameters) }));
  const own = asObject(tool.function ?? tool);
  const parameters =
    own.parameters ?? own.input_schema ?? own.inputSchema ?? own.parametersJsonSchema ?? own.parameters_json_schema;
  const isFunction = !tool.type || tool.type === 'function' || parameters !== undefined;
  if (asString(own.name) && isFunction)
    return [{ name: asString(own.name), description: asString(own.description), parameters }];
  const shown = excerpt(JSON.stringify(tool), 80);
  throw new UserError(
    `This tool has no name, or is built into another API: ${shown}`,
    `這個工具沒有名稱，或是其他 API 內建的工具：${shown}`,
  );
}

/** Tools in the API's own form stay exactly as given. Those in another API's, or the plain form, are put into it. */
export function toolsFor(writer: Writer, key: string, given: unknown): JsonObject[] {
  const list = listIn(given);
  const isOwn = (tool: JsonObject) => Object.keys(tool).length > 0 && writer.isOwnTool(tool, key);
  const others = list.filter((tool) => !isOwn(tool));
  // Written together, as Gemini wants all functions in one entry.
  const written = others.length > 0 ? writer.writeTools(others.flatMap(readAnyForm), key) : [];
  return list.flatMap((tool) => (isOwn(tool) ? [tool] : tool === others[0] ? written : []));
}
