// Draws the HTML report. It follows verify.mjs in one module, and so keeps its names in a block.
// Figures come only from the receipt and the ledger that were just verified, and only as text nodes.
{
  const MOST_LISTED = 300;
  const GROUPS = ['Input', 'Cache reads', 'Cache writes', 'Output', 'Fees', "Provider's own charge"];
  // Each kind of usage, with its parent and the group that it is shown in.
  const KINDS = {
    input: [null, 0], cached_input: ['input', 1], cached_audio: ['cached_input', 1],
    cached_image: ['cached_input', 1], cache_write: ['input', 2], cache_write_1h: ['cache_write', 2],
    cache_write_12h: ['cache_write', 2], input_audio: ['input', 0], input_image: ['input', 0],
    input_video: ['input', 0], output: [null, 3], reasoning: ['output', 3], output_audio: ['output', 3],
    output_image: ['output', 3], output_video: ['output', 3],
    web_searches: [null, 4], file_searches: [null, 4], audio_seconds: [null, 4],
  };
  const LANES = [
    ['Model calls', '--k0', ['model.response', 'model.cache_hit']],
    ['Tool calls', '--k4', ['tool.call']],
    ['Refusals and failures', '--bad', ['model.denied', 'model.error', 'tool.denied', 'net.denied', 'cap.exceeded']],
  ];

  const byId = (id) => document.getElementById(id);
  const list = (value) => (Array.isArray(value) ? value : []);
  const number = (value) => Number(value ?? 0).toLocaleString('en-US');
  const dollars = (value) => `$${Number(value).toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 6 })}`;
  const plain = (text) => String(text).replace(/[\p{Cc}\p{Cf}]/gu, '\ufffd');

  function el(tag, attributes, ...children) {
    const svg = ['svg', 'path'].includes(tag);
    const node = svg ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children.flat().filter((child) => child != null).map((child) => (child instanceof Node ? child : plain(child))));
    return node;
  }
  const section = (title, ...children) => el('section', {}, el('h2', {}, title), ...children);
  const bullets = (items) => el('ul', {}, items.slice(0, MOST_LISTED).map((item) => el('li', {}, item)));
  const table = (head, rows) => el('table', {}, el('tr', {}, head.map((cell) => el('th', {}, cell))),
    rows.slice(0, MOST_LISTED).map((row) => el('tr', {}, row.map((cell) => el('td', {}, cell)))));
  const drawing = (kind, label, ...paths) =>
    el('svg', { class: kind, viewBox: '0 0 1000 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label }, paths);

  function embedded(id) {
    const binary = atob(byId(id).textContent);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return bytes;
  }

  // Times are whole seconds, so the events of one second are spread over it in their order.
  function place(events) {
    const seconds = events.map((event) => (Date.parse(event.ts) - Date.parse(events[0].ts)) / 1000 || 0);
    const span = seconds.at(-1) + 1;
    for (let from = 0, to = 0; from < events.length; from = to) {
      while (seconds[to] === seconds[from]) to++;
      for (let i = from; i < to; i++) events[i].x = (1000 * (seconds[i] + (i - from + 0.5) / (to - from))) / span;
    }
  }

  function tiles(receipt, cap, quota) {
    const { totals, model_calls: calls, session } = receipt;
    const tile = (name, figure, note) => el('div', { class: 'tile' }, name, el('b', {}, figure), el('span', { class: 'soft' }, note));
    const equivalent = list(receipt.disclosures).some((each) => each.kind === 'subscription');
    const outcome = session?.recovered ? 'Recovered' : session?.breached ? 'Cap reached' : `Exit ${session?.exit_code}`;
    return el('div', { class: 'tiles' },
      quota ? null : tile(equivalent ? 'At list prices' : 'Spend', dollars(totals.cost_usd), cap === null ? 'no dollar cap' : `of a ${dollars(cap)} cap`),
      tile('Model calls', number(totals.calls), `${number(calls?.denied)} refused, ${number(calls?.errors)} failed`),
      tile('Tokens', number(totals.total_tokens), `${number(totals.cached_input_tokens)} cached, ${number(totals.output_tokens)} out`),
      tile('Outcome', outcome, `after ${session?.duration_seconds} s`));
  }

  function axis(events) {
    const time = (event) => String(event.ts).replace('T', ' ').replace('Z', ' UTC');
    return el('div', { class: 'axis' }, (events ? [time(events[0]), time(events.at(-1))] : ['first call', 'last call']).map((text) => el('span', {}, text)));
  }

  function spend(rows, events, cap, total) {
    const top = Math.max(total, cap ?? 0) * 1.05 || 1;
    const y = (usd) => (100 - (100 * usd) / top).toFixed(2);
    const steps = new Map();
    let spent = 0;
    rows.forEach((row, i) => steps.set(Math.round(events ? events[row.seq].x : (1000 * (i + 0.5)) / rows.length), (spent += Number(row.cost_usd))));
    const line = `M0 100${[...steps].map(([x, usd]) => `H${x}V${y(usd)}`).join('')}H1000`;
    return section('Spend over time',
      el('div', { class: 'axis' }, el('span', {}, cap === null ? '' : `Dashed: the cap of ${dollars(cap)}`), el('span', {}, `Ends at ${dollars(total)}`)),
      drawing('chart', `Spend rises to ${dollars(total)}`,
        el('path', { d: `${line}V100Z`, fill: 'var(--k0)', opacity: 0.15 }),
        el('path', { d: line, fill: 'none', stroke: 'var(--k0)', 'stroke-width': 2 }),
        cap === null ? null : el('path', { d: `M0 ${y(cap)}H1000`, stroke: 'var(--bad)', 'stroke-dasharray': '6 4' })),
      axis(events));
  }

  function familyOf(families, portion) {
    const fits = (glob) => glob !== '*' && new RegExp(`^${glob.replace(/[.+^${}()|\\]/g, '\\$&').replace(/\[!/g, '[^').replace(/\?/g, '.').replace(/\*+/g, '.*')}$`, 'is').test(portion.model);
    const globs = (family) => (family.pattern ?? '*').split('/').map((glob) => glob.trim());
    return families.find((family) => family.id !== undefined && family.id === portion.tariff)
      ?? families.find((family) => globs(family).some(fits)) ?? families.find((family) => globs(family).includes('*'));
  }

  // Adds a row's cost to the groups that it is shown in.
  function split(row, families, groups) {
    if (row.stated_cost_usd !== undefined) {
      groups[5] += Number(row.cost_usd);
      return;
    }
    const countOf = (portion, kind) => Number(portion[KINDS[kind][1] === 4 ? kind : `${kind}_tokens`] ?? 0);
    for (const portion of [row, ...list(row.parts)]) {
      const family = familyOf(families, portion);
      const others = portion === row ? list(row.parts) : [];
      const count = (kind) => others.reduce((rest, part) => rest - countOf(part, kind), countOf(portion, kind));
      const rate = (kind) => (kind === null ? 0 : Number(family[kind] ?? rate(KINDS[kind][0])));
      const own = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, count(kind)]));
      for (const [kind, [parent]] of Object.entries(KINDS)) if (parent) own[parent] -= count(kind);
      for (const [kind, [, group]] of Object.entries(KINDS)) groups[group] += (Math.max(own[kind], 0) * rate(kind)) / (group === 4 ? 1e3 : 1e6);
    }
  }

  function models(receipt, rows) {
    const costs = new Map(receipt.totals.by_model.map((entry) => [entry.model, GROUPS.map(() => 0)]));
    for (const row of rows) split(row, receipt.price_table.document.families, costs.get(row.model || 'unknown'));
    const dearest = Math.max(...receipt.totals.by_model.map((entry) => Number(entry.cost_usd))) || 1;
    const sums = GROUPS.map((name, k) => [...costs.values()].reduce((sum, groups) => sum + groups[k], 0));
    return section('Cost by model and kind of token',
      receipt.totals.by_model.slice(0, 25).flatMap((entry) => [
        el('div', { class: 'between' },
          el('span', {}, entry.model, el('span', { class: 'soft' }, ` ${number(entry.calls)} calls${list(receipt.totals.assumed_price_models).includes(entry.model) ? ', price assumed' : ''}`)),
          el('span', {}, dollars(entry.cost_usd))),
        el('div', { class: 'bar' }, costs.get(entry.model).map((usd, k) =>
          el('span', { style: `width:${(100 * usd) / dearest}%;background:var(--k${k})`, title: `${GROUPS[k]}: ${dollars(usd)}` }))),
      ]),
      el('div', { class: 'legend' }, GROUPS.map((name, k) => (sums[k] > 0 ? el('span', {}, el('i', { style: `background:var(--k${k})` }), `${name} ${dollars(sums[k])}`) : null))));
  }

  function timeline(events) {
    const shown = events.filter((event) => LANES.some(([, , types]) => types.includes(event.type)));
    const about = ({ data }) => [data?.model ?? data?.name ?? data?.host ?? data?.cap, data?.reason ?? data?.error,
      data?.reported_by === 'agent' ? "the agent's word" : null].filter((part) => typeof part === 'string').join(', ');
    return section('Timeline',
      LANES.flatMap(([name, colour, types]) => {
        const own = shown.filter((event) => types.includes(event.type));
        const ticks = [...new Set(own.map((event) => Math.round(event.x)))].map((x) => `M${x} 0V100`).join('');
        return [el('div', { class: 'soft' }, `${name}: ${number(own.length)}`),
          drawing('lane', name, el('path', { d: ticks, stroke: `var(${colour})`, 'stroke-width': 3 }))];
      }),
      axis(events),
      el('details', {}, el('summary', {}, shown.length > MOST_LISTED ? `The first ${MOST_LISTED} events` : 'Each event'),
        table(['Event', 'Type', 'About'], shown.map((event) => [`#${event.seq}`, event.type, about(event)]))));
  }

  function files(receipt, events) {
    const changes = events ? events.filter((event) => event.type === 'fs.change').map(({ data }) => [data.change, data.path])
      : list(receipt.files?.top_paths).map((path) => ['changed', path]);
    const more = Number(receipt.files?.changed ?? 0) - Math.min(changes.length, MOST_LISTED);
    return section('Files changed during the run',
      changes.length ? table(['Change', 'Path'], changes) : el('p', {}, 'None was recorded.'), more > 0 ? el('p', {}, `And ${number(more)} more.`) : null);
  }

  function findings(found, quota) {
    return section('Findings',
      found.length ? null : el('p', {}, 'There are none.'),
      found.map((finding) => el('div', { class: 'finding' },
        el('div', { class: 'between' }, el('h3', {}, finding.title), el('span', { class: finding.severity }, finding.severity)),
        el('p', {}, `${finding.detail} ${finding.remedy}`),
        el('p', { class: 'soft' }, [finding.rule, finding.confidence, !quota && finding.usd_impact].filter(Boolean).join(' · ')))),
      el('p', { class: 'soft' }, "Findings are Docket's reading of the record. The verifier does not check them."));
  }

  function draw(receipt, events) {
    const rows = list(receipt.appendix?.usage);
    const limit = receipt.policy?.document?.caps?.max_usd;
    const cap = limit == null ? null : Number(limit);
    const quota = String(receipt.totals.cost_basis).startsWith('quota');
    const limits = receipt.limits_disclosure;
    const segment = receipt.ops?.segment;
    byId('title').textContent = document.title = plain(receipt.label ?? receipt.docket_number);
    byId('subtitle').textContent = plain(`${receipt.docket_number} · ${receipt.created_at} · ${list(receipt.session?.argv).join(' ').slice(0, 200)}`);
    if (events) place(events);
    return [
      segment ? el('p', {}, `This is segment ${segment.number} of a rotated run, and the figures are its own.${quota ? '' : ` The earlier ones cost ${dollars(segment.before?.cost_usd ?? 0)}.`}`) : null,
      tiles(receipt, cap, quota),
      quota || !rows.length ? null : spend(rows, events, cap, Number(receipt.totals.cost_usd)),
      quota || !rows.length ? null : models(receipt, rows),
      events ? timeline(events) : null,
      files(receipt, events),
      findings(JSON.parse(new TextDecoder().decode(embedded('analysis'))).findings, quota),
      section('What this receipt does not cover',
        bullets([...list(receipt.disclosures).map((each) => each.message), ...list(limits.not_observed), ...list(limits.trust_assumptions)])),
    ].filter(Boolean);
  }

  function announce(ok, text) {
    byId('verdict').className = ok ? 'pass' : 'fail';
    byId('verdict').textContent = plain(text);
  }

  async function show() {
    const receipt = embedded('receipt');
    const ledger = byId('ledger').textContent ? embedded('ledger') : null;
    for (const [name, bytes] of [['run.receipt.json', receipt], ['run.jsonl', ledger]].filter(([, data]) => data)) {
      byId('downloads').append(el('a', { href: URL.createObjectURL(new Blob([bytes])), download: name }, `Save ${name}`), ' ');
    }
    const report = await verify({ receipt, ledger });
    const checks = table(['Result', 'Check'], report.checks.map((check) => [el('span', { class: check.status }, check.status), `${check.name}: ${check.detail}`]));
    if (!report.ok) {
      announce(false, 'NOT VERIFIED. The evidence in this page does not hold, so no figure is shown.');
      byId('report').append(section('Checks', checks));
      return;
    }
    const decode = (bytes) => new TextDecoder().decode(bytes);
    const facts = JSON.parse(decode(receipt));
    const events = ledger && decode(ledger).split('\n').filter((line) => line.trim()).map((line) => JSON.parse(line));
    byId('report').append(...draw(facts, events), el('details', {}, el('summary', {}, 'Every check'), checks));
    announce(true, ['VERIFIED in this browser',
      ledger ? `: the receipt follows from its ledger of ${number(events.length)} events.` : ', but no ledger was checked: it was missing or over 16 MiB, so only the arithmetic holds.',
      facts.session?.recovered ? ' The run was recovered after a crash, and its ledger may have been cut short.' : '',
      facts.signature ? ' It is signed, but this page cannot say by whom.' : ' It is unsigned.'].join(''));
  }

  show().catch((error) => announce(false, `NOT VERIFIED. ${error.message}`));
}
