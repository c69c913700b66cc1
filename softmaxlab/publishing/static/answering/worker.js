// Runs Python, away from the page, so that the page can stop it.
import sizes from "../runtime/sizes.js";

const RUNTIME = new URL("../runtime/", import.meta.url).href;
const FIRST = ["pyodide.asm.wasm", "python_stdlib.zip", "numpy.zip", "softmaxlab.zip"];
const BUNDLES = { sympy: ["SymPy", "softmaxlab.proof"], ipython: ["IPython", "IPython"] };
const loaded = new Set();
let pyodide, serve;
let count = () => {};

// Pyodide fetches its own files, so progress is counted on a copy of every response.
const plainFetch = self.fetch;
self.fetch = async (...args) => {
  const response = await plainFetch(...args);
  if (!response.ok) throw new Error(`${response.url} is missing`);
  response.clone().body.pipeTo(new WritableStream({ write: (chunk) => count(chunk.length) })).catch(() => {});
  return response;
};

function expect(loading, files) {
  const total = files.reduce((sum, name) => sum + sizes[name], 0);
  let received = 0;
  count = (bytes) => postMessage({ loading, share: Math.min(1, (received += bytes) / total) });
  count(0);
}

const download = async (name) => (await fetch(RUNTIME + name, { cache: "no-cache" })).arrayBuffer();
const unpack = (archive) => pyodide.unpackArchive(archive, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });

async function load(bundles) {
  if (!serve) {
    expect("Loading Python", FIRST);
    const start = import(`${RUNTIME}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL: RUNTIME }));
    const [started, ...archives] = await Promise.all([start, download("numpy.zip"), download("softmaxlab.zip")]);
    pyodide = started;
    pyodide.setStdin({ stdin: () => null });
    archives.forEach(unpack);
    serve = pyodide.pyimport("softmaxlab.publishing.in_page").serve;
  }
  for (const bundle of bundles.filter((each) => !loaded.has(each))) {
    const [name, module] = BUNDLES[bundle];
    expect(`Loading ${name}`, [`${bundle}.zip`]);
    pyodide.FS.writeFile(`/lib/${bundle}.zip`, new Uint8Array(await download(`${bundle}.zip`)));
    pyodide.runPython(`import sys; sys.path.append("/lib/${bundle}.zip"); import ${module}`);
    loaded.add(bundle);
  }
  count = () => {};
}

async function answer({ request, bundles }) {
  try {
    await load(bundles);
  } catch (error) {
    return { broken: `Python could not be loaded (${error.message}). Check your connection, and try again.` };
  }
  if (!request) return { value: null };
  try {
    const reply = JSON.parse(serve(JSON.stringify(request), (step) => postMessage({ step })));
    return reply.needs && !loaded.has(reply.needs) ? answer({ request, bundles: [reply.needs] }) : reply;
  } catch {
    return { broken: "Python stopped, or ran out of memory. Try again.", ended: true };
  }
}

self.onmessage = async ({ data }) => postMessage(await answer(data));
