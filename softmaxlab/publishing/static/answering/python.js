// The page's side of the worker that runs Python. Requests take their turns.
const LIMIT_SECONDS = 10;
const MAX_RESTARTS = 12;
let worker = null;
let queue = Promise.resolve();

/**
 * Resolves to what `softmaxlab.publishing.in_page` returns for a request, or with none, when
 * Python and `bundles` are ready. `report(text, share)` hears of progress.
 */
export function ask(request, { bundles = [], report = () => {} }) {
  const turn = queue.then(() => withRestarts(request, bundles, report));
  queue = turn.catch(() => {});
  return turn;
}

/** As in `grade`, a step that hangs or ends Python is skipped in the next try. */
async function withRestarts(request, bundles, report) {
  const stopped = [];
  for (let restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
    const reply = await exchange({ request: request?.[0] === "mark" ? [...request, stopped] : request, bundles }, report);
    if ("value" in reply) return reply.value;
    if (reply.stopped) stopped.push(reply.stopped);
  }
  throw new Error(`Your code hung or ended Python more than ${MAX_RESTARTS} times.`);
}

function exchange(message, report) {
  const wasUsed = Boolean(worker);
  worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const deadlines = new Map(); // A statement resumes after each `check` in it.
  let timer, step;
  return new Promise((resolve, reject) => {
    const discard = (how, why) => {
      worker.terminate();
      worker = null;
      if (how && step) resolve({ stopped: [...step, how] });
      else if (how && wasUsed) resolve({}); // An earlier check may have used up its memory.
      else reject(new Error(why));
    };
    worker.onerror = () => discard("", "Python could not start. Check your connection, and try again.");
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      if (data.loading) deadlines.clear(), report(data.loading, data.share);
      if (data.step && (step = JSON.parse(data.step))) {
        report("Checking");
        if (!deadlines.has(data.step)) deadlines.set(data.step, performance.now() + 1000 * LIMIT_SECONDS);
        const left = deadlines.get(data.step) - performance.now();
        const stop = () => discard(`ran for more than ${LIMIT_SECONDS} s`);
        // A cell's own step comes again after its answer is tried, and then takes no time.
        if (!step[1] && !step[2]) deadlines.delete(data.step);
        if (left > 0) timer = setTimeout(stop, left);
        else stop();
      }
      if (data.broken) discard(data.ended && "ended Python", data.broken);
      if (data.error) reject(new Error(data.error));
      if ("value" in data) resolve(data);
    };
    worker.postMessage(message);
  }).finally(() => clearTimeout(timer));
}
