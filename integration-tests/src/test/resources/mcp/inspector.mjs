// Drives server-everything with InspectorClient, the class behind each of the Inspector's faces.
// Its CLI turns sampling and progress off, so this answers the events that its web page answers.
// Arguments: the Inspector's package, and a JSON list of servers. Prints what each one said.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const [inspector, servers] = process.argv.slice(2);
const build = join(inspector, 'clients/mcpdo/build');

// The bundler renames the file and its exports. The daemon's own import says where they went.
const [, file] = readFileSync(join(build, 'mcpdod.js'), 'utf8').match(/\bas InspectorClient\b.* from "(.+)"/);
const exported = Object.values(await import(pathToFileURL(join(build, file))));
const named = (name) => exported.find((value) => value?.name === name);
const InspectorClient = named('InspectorClient');

async function converse(server) {
  const client = new InspectorClient(server, { environment: { transport: named('createTransportNode') } });
  const progress = [];
  client.addEventListener('progressNotification', ({ detail }) => progress.push(detail.progress));
  client.addEventListener('newPendingSample', ({ detail }) =>
    detail.respond({ role: 'assistant', model: 'm', content: { type: 'text', text: "inspector's words" } }));
  client.addEventListener('newPendingElicitation', ({ detail }) =>
    detail.respond({ action: 'accept', content: { name: "inspector's name" } }));
  await client.connect();

  async function call(name, values) {
    // The server adds some tools only after the handshake.
    for (;; await pause(50)) {
      const tool = (await client.listTools()).tools.find((each) => each.name === name);
      if (tool) {
        return JSON.stringify((await client.callTool(tool, values)).result);
      }
    }
  }

  const sampled = await call('trigger-sampling-request', { prompt: 'hi' });
  const elicited = await call('trigger-elicitation-request', {});
  // The client drops progress that it reads together with the result, so the test needs only the first step.
  await call('trigger-long-running-operation', { duration: 2, steps: 4 });
  await client.disconnect();
  return { sampled, elicited, progress };
}

console.log(JSON.stringify(await Promise.all(JSON.parse(servers).map(converse))));
