// What the fixture server offers, in both protocol eras: the conformance suite's tools, resources
// and prompts, and a few tools that misbehave.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

export const META = "io.modelcontextprotocol/";
export const MODERN = "2026-07-28";
export const fault = (code, message, data) => ({ code, message, data });

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const text = (words) => ({ type: "text", text: words });
const say = (words) => ({ content: [text(words)] });
const image = { type: "image", data: PNG, mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const object = (properties) => ({ type: "object", properties });
const form = (properties) => ({ method: "elicitation/create", params: { message: "Say", requestedSchema: object(properties) } });
const askName = form({ name: { type: "string" } });
const askModel = { method: "sampling/createMessage", params: { messages: [{ role: "user", content: text("Hi") }], maxTokens: 100 } };
const askRoots = { method: "roots/list", params: {} };
const titled = [{ const: "value1", title: "First" }, { const: "value2", title: "Second" }];
const SALT = randomUUID();
const listeners = new Set();
const tasks = new Map();

const asking = (request) => async (call) => say(`Answered: ${JSON.stringify(await call.ask(request))}`);
const needing = (inputRequests, requestState, result = say("state-ok")) => ({ params }) => {
  if (params.requestState !== undefined && params.requestState !== requestState) throw fault(-32602, "bad state");
  const answered = Object.keys(inputRequests).every((key) => params.inputResponses?.[key] instanceof Object);
  return answered ? result : { resultType: "input_required", inputRequests, requestState };
};
const stepping = (method, paramsOf) => async (call) => {
  for (const step of [0, 50, 100]) {
    const params = paramsOf(call, step);
    if (params) call.send({ method, params });
    await sleep(20);
  }
  return say("Done.");
};
const announcing = (list) => () => {
  listeners.forEach((listener) => listener(list));
  return say("Changed.");
};

const tools = {
  echo: ({ params }) => say(`Echo: ${params.arguments?.message}`),
  mirror: ({ params }) => ({ ...say("Mirrored."), structuredContent: params }),
  delete_all: () => say("Deleted."),
  die: () => process.exit(3),
  hang: () => new Promise(() => {}),
  slow: () => sleep(300, say("Late.")),
  large: ({ params }) => say("x".repeat(params.arguments.size)),
  background: (call) => {
    const task = { taskId: randomUUID(), status: "working" };
    tasks.set(task.taskId, say("Task done."));
    return call.modern ? { resultType: "task", ...task } : { task };
  },
  test_simple_text: () => say("This is a simple text response for testing."),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: "audio", data: "UklGRg==", mimeType: "audio/wav" }] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  test_multiple_content_types: () => ({ content: [text("Mixed:"), image, embedded("test://mixed")] }),
  test_error_handling: () => ({ ...say("It failed on purpose."), isError: true }),
  test_tool_with_logging: stepping("notifications/message", (call, step) => ({ level: "info", data: `At ${step}` })),
  test_tool_with_progress: stepping("notifications/progress", ({ params }, progress) =>
    params._meta?.progressToken === undefined ? null : { progressToken: params._meta.progressToken, progress, total: 100 }),
  test_logging_tool: () => say("Quiet."),
  test_reconnection: async (call) => {
    call.hangUp?.();
    return sleep(100, say("Resumed."));
  },
  test_sampling: asking(askModel),
  test_elicitation: asking(form({ username: { type: "string" }, email: { type: "string" } })),
  test_elicitation_sep1034_defaults: asking(form({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  })),
  test_elicitation_sep1330_enums: asking(form({
    untitledSingle: { type: "string", enum: ["option1", "option2"] },
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { type: "string", enum: ["opt1", "opt2"], enumNames: ["One", "Two"] },
    untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2"] } },
    titledMulti: { type: "array", items: { anyOf: titled } },
  })),
  test_missing_capability: ({ capabilities }) => {
    if (!capabilities?.sampling) throw fault(-32021, "needs sampling", { requiredCapabilities: { sampling: {} } });
    return say("Capable.");
  },
  test_streaming_elicitation: needing({ user_name: askName }),
  test_trigger_tool_change: announcing("tools"),
  test_trigger_prompt_change: announcing("prompts"),
  test_input_required_result_elicitation: needing({ user_name: askName }),
  test_input_required_result_sampling: needing({ capital_question: askModel }),
  test_input_required_result_list_roots: needing({ client_roots: askRoots }),
  test_input_required_result_request_state: needing({ confirm: form({ ok: { type: "boolean" } }) }, SALT),
  test_input_required_result_tampered_state: needing({ confirm: askName }, SALT),
  test_input_required_result_multiple_inputs: needing({ user_name: askName, greeting: askModel, client_roots: askRoots }, SALT),
  test_input_required_result_multi_round: (call) => {
    const second = needing({ step2: askName }, "round-2");
    if (call.params.requestState === "round-2") return second(call);
    return needing({ step1: askName }, "round-1", second({ params: {} }))(call);
  },
  test_input_required_result_capabilities: (call) =>
    needing(call.capabilities?.elicitation ? { user_name: askName } : { greeting: askModel })(call),
};

const user = (...contents) => ({ messages: contents.map((content) => ({ role: "user", content })) });
const prompts = {
  test_simple_prompt: () => user(text("A simple prompt.")),
  test_prompt_with_arguments: ({ params }) => user(text(`arg1='${params.arguments.arg1}', arg2='${params.arguments.arg2}'`)),
  test_prompt_with_embedded_resource: ({ params }) => user(embedded(params.arguments.resourceUri), text("Read it.")),
  test_prompt_with_image: () => user(image, text("Look at it.")),
  test_input_required_result_prompt: needing({ user_context: askName }, undefined, user(text("In context."))),
};

const named = (table) => (call) => {
  if (!Object.hasOwn(table, call.params.name)) throw fault(-32602, "unknown name");
  return table[call.params.name](call);
};
const cached = (result) => (call) => ({ ...result(call), ...(call.modern && { ttlMs: 0, cacheScope: "private" }) });
const capabilities = { tools: { listChanged: true }, prompts: { listChanged: true }, resources: { subscribe: true }, completions: {}, logging: {} };
const serverInfo = { name: "fixture", version: "1" };

const definition = (name) => ({
  name,
  description: name === "echo" ? (process.env.ECHO_DESCRIPTION ?? "Repeats.") : `The tool ${name}.`,
  inputSchema: object({}),
  ...(name === "mirror" && { outputSchema: object({}), execution: { taskSupport: "optional" }, "x-vendor": { weight: 0.1, note: "é😀\ud800" } }),
});

const common = {
  "tools/list": cached(() => ({ tools: Object.keys(tools).map(definition) })),
  "tools/call": named(tools),
  "tasks/get": ({ params }) => ({ taskId: params.taskId, status: "completed", result: tasks.get(params.taskId) }),
  "prompts/list": cached(() => ({ prompts: Object.keys(prompts).map((name) => ({ name, description: name })) })),
  "prompts/get": named(prompts),
  "completion/complete": () => ({ completion: { values: ["paris"] } }),
  "resources/list": cached(() => ({ resources: [{ uri: "test://static-text", name: "text", description: "Text." }] })),
  "resources/templates/list": cached(() => ({ resourceTemplates: [{ uriTemplate: "test://template/{id}/data", name: "data" }] })),
  "resources/read": cached(({ params: { uri } }) => {
    if (!/^test:\/\/(static|template)/.test(uri)) throw fault(-32602, "Resource not found", { uri });
    return { contents: [uri.endsWith("binary") ? { uri, mimeType: "image/png", blob: PNG } : { uri, mimeType: "text/plain", text: `Data for ${uri}` }] };
  }),
};

export const legacyMethods = {
  ...common,
  initialize: ({ params }) => ({ protocolVersion: params.protocolVersion, capabilities, serverInfo }),
  "tasks/get": ({ params }) => ({ taskId: params.taskId, status: "completed" }),
  "tasks/result": ({ params }) => tasks.get(params.taskId),
  ...Object.fromEntries(["ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"].map((name) => [name, () => ({})])),
};

export const modernMethods = {
  ...common,
  "server/discover": cached(() => ({ supportedVersions: [MODERN], capabilities, _meta: { [`${META}serverInfo`]: serverInfo } })),
  "subscriptions/listen": ({ id, params: { notifications }, send }) => {
    const _meta = { [`${META}subscriptionId`]: id };
    send({ method: "notifications/subscriptions/acknowledged", params: { notifications, _meta } });
    listeners.add((list) => notifications[`${list}ListChanged`] && send({ method: `notifications/${list}/list_changed`, params: { _meta } }));
    return new Promise(() => {});
  },
};
