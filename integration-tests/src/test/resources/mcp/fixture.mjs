// An MCP server with no dependencies: `fixture.mjs stdio`, or `fixture.mjs http PORT` for Streamable
// HTTP at /mcp and HTTP+SSE at /sse. It appends all that it receives to $FIXTURE_LOG.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { META, MODERN, fault, legacyMethods, modernMethods } from "./features.mjs";

const asked = new Map();
const log = (line) => process.env.FIXTURE_LOG && appendFileSync(process.env.FIXTURE_LOG, `${line}\n`);
const spell = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });

async function handle({ id, method, params = {}, result }, modern, link) {
  if (!method) return asked.get(id)?.(result);
  if (id === undefined) return;
  const ask = (request) => new Promise((resolve) => {
    const own = asked.size;
    asked.set(own, resolve);
    link.send({ id: own, ...request });
  });
  try {
    const version = params._meta?.[`${META}protocolVersion`];
    const capabilities = params._meta?.[`${META}clientCapabilities`];
    if (modern && !(version && capabilities)) throw fault(-32602, "incomplete _meta");
    if (modern && version !== MODERN) throw fault(-32022, "unsupported", { supported: [MODERN], requested: version });
    const serve = (modern ? modernMethods : legacyMethods)[method];
    if (!serve) throw fault(-32601, "Method not found");
    const answer = await serve({ id, params, modern, capabilities, ask, ...link });
    link.send({ id, result: { ...(modern && { resultType: "complete" }), ...answer } });
  } catch (error) {
    link.send({ id, error: error instanceof Error ? fault(-32603, error.message) : error });
  }
}

function stdio() {
  let greeted = false;
  const send = (message) => process.stdout.write(`${spell(message)}\n`);
  createInterface({ input: process.stdin }).on("line", (line) => {
    log(line);
    for (const message of [JSON.parse(line)].flat()) {
      greeted ||= message.method === "initialize" && !message.params?._meta;
      handle(message, !greeted, { send });
    }
  });
}

function http(port) {
  const sessions = new Map();
  let events = 0;
  const stream = (response) => {
    if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    return response;
  };
  const json = (response, status, message) => response.writeHead(status, { "content-type": "application/json" }).end(spell(message));
  const contradicts = (headers, { method, params }) => {
    const version = params?._meta?.[`${META}protocolVersion`];
    return headers["mcp-method"] !== method || (version && version !== headers["mcp-protocol-version"])
      || (/^(tools\/call|prompts\/get|resources\/read)$/.test(method) && headers["mcp-name"] !== (params.name ?? params.uri));
  };

  function streamable(response, message, modern, session) {
    let resumed;
    const hangUp = () => {
      stream(response).end(`id: ${++events}\nretry: 100\ndata: \n\n`);
      resumed = new Promise((resolve) => (session.resume = resolve));
    };
    const send = async (reply) => {
      const to = resumed ? await resumed : response;
      const status = modern && reply.error ? (reply.error.code === -32601 ? 404 : 400) : 200;
      if (!reply.method && !to.headersSent) return json(to, status, reply);
      stream(to).write(`${resumed ? `id: ${++events}\n` : ""}event: message\ndata: ${spell(reply)}\n\n`);
      if (!reply.method) to.end();
    };
    if (!message.method || message.id === undefined) response.writeHead(202).end();
    response.on("close", () => response.writableEnded || log("closed early"));
    handle(message, modern, { send, hangUp });
  }

  createServer(async (request, response) => {
    const { headers, method } = request;
    const url = new URL(request.url, "http://localhost");
    const body = await text(request);
    log(`${method} ${request.url} ${JSON.stringify(headers)} ${body}`);
    const id = headers["mcp-session-id"] ?? url.searchParams.get("session");
    const session = sessions.get(id);
    if (![headers.host, headers.origin ?? "localhost"].every((name) => /^(http:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?$/.test(name))) {
      response.writeHead(403).end();
    } else if (url.pathname === "/moved") {
      response.writeHead(307, { location: "/mcp" }).end();
    } else if (url.pathname === "/forget") {
      sessions.clear();
      response.end();
    } else if (url.pathname === "/sse") {
      const fresh = randomUUID();
      sessions.set(fresh, { send: (reply) => response.write(`event: message\r\ndata: ${spell(reply)}\r\n\r\n`) });
      stream(response).write(`event: endpoint\r\ndata: /post?session=${fresh}\r\n\r\n`);
    } else if (id && !session) {
      response.writeHead(404).end();
    } else if (url.pathname === "/post") {
      response.writeHead(202).end("Accepted");
      handle(JSON.parse(body), false, session);
    } else if (method !== "POST" && !session) {
      response.writeHead(405).end();
    } else if (method === "DELETE") {
      sessions.delete(id);
      response.end();
    } else if (method === "GET") {
      stream(response);
      if (headers["last-event-id"]) session.resume?.(response);
    } else {
      const message = JSON.parse(body);
      const modern = !session && (message.method !== "initialize" || "mcp-method" in headers);
      if (modern && contradicts(headers, message)) return json(response, 400, { id: message.id, error: fault(-32020, "Header mismatch") });
      if (!modern && !session) {
        const fresh = randomUUID();
        sessions.set(fresh, {});
        response.setHeader("mcp-session-id", fresh);
      }
      streamable(response, message, modern, session);
    }
  }).listen(port, "127.0.0.1", function () {
    console.log(this.address().port);
  });
}

if (process.env.STUBBORN) {
  process.on("SIGTERM", () => {});
  setTimeout(() => {}, 300_000);
}
if (process.argv[2] === "http") http(Number(process.argv[3]));
else stdio();
