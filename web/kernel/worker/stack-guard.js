/**
 * Keeps deep recursion inside CPython's C code from killing the interpreter.
 *
 * CPython measures recursion by the stack pointer in WebAssembly's linear memory. Functions such
 * as a tuple's destructor keep nothing there, so the browser's own stack overflows first, which is
 * fatal: freeing a Prolog list of 4,000 elements would do it. The guard wraps each such function
 * in one that moves the stack pointer. CPython then sees the depth, and defers the freeing or
 * raises RecursionError as it does elsewhere.
 *
 * This depends on Pyodide's internals and CPython's struct layout, which is why Pyodide is pinned.
 */

/** @import { PyodideAPI } from "pyodide" */

/** Each wrapped call counts as PADDING bytes of BUDGET, which allows about 250 nested ones. */
const PADDING = 4096;
const BUDGET = 1 << 20;

/** Byte offsets in `PyTypeObject` on wasm32. */
const TP_DEALLOC = 24;
const TP_VECTORCALL_OFFSET = 28;
const TP_REPR = 44;
const TP_RICHCOMPARE = 100;
const TP_ITERNEXT = 112;

/** The addresses of the types that can form long chains, and of one plain function. */
const ADDRESSES = `
import collections, functools, types
class Instance: pass
containers = [tuple, list, dict]
links = [Instance, set, frozenset, BaseException, collections.deque, functools.partial,
         types.FunctionType, types.CellType, types.MethodType, types.GeneratorType,
         types.FrameType, types.TracebackType]
[[id(t) for t in containers], [id(t) for t in links],
 id(types.GeneratorType), id(types.FunctionType), id(functools.wraps)]`;

/** @param {PyodideAPI} pyodide */
export function installStackGuard(pyodide) {
  const runtime = /** @type {any} */ (pyodide)._module;
  const [containers, links, generatorType, functionType, someFunction] = pyodide
    .runPython(ADDRESSES, { globals: pyodide.toPy({}) })
    .toJs();
  const read = (/** @type {number} */ address) => runtime.HEAPU32[address >>> 2];
  const wrapped = new Set();

  /**
   * Replaces functions in WebAssembly's table, so that C's pointers to them stay the same.
   * @param {number[]} objects @param {number} offset Where each keeps its function pointer.
   * @param {{parameters: number, results: number}} signature
   */
  function pad(objects, offset, signature) {
    const wrapper = paddingModule(signature);
    for (const pointer of objects.map((object) => read(object + offset))) {
      if (wrapped.has(pointer)) continue;
      wrapped.add(pointer);
      const env = { sp: runtime.___stack_pointer, original: runtime.getWasmTableEntry(pointer) };
      runtime.setWasmTableEntry(pointer, new WebAssembly.Instance(wrapper, { env }).exports.padded);
    }
  }

  pad([...containers, ...links], TP_DEALLOC, { parameters: 1, results: 0 });
  pad(containers, TP_REPR, { parameters: 1, results: 1 });
  pad(containers, TP_RICHCOMPARE, { parameters: 3, results: 1 });
  pad([generatorType], TP_ITERNEXT, { parameters: 1, results: 1 });
  // Every call from C to a Python function, as through `map` or a special method.
  pad([someFunction], read(functionType + TP_VECTORCALL_OFFSET), { parameters: 4, results: 1 });

  const limit = runtime._emscripten_stack_get_base() - BUDGET;
  const thread = runtime._PyThreadState_Get();
  if (runtime._PyUnstable_ThreadState_SetStackProtection(thread, limit, BUDGET) !== 0) {
    throw new Error("The stack guard could not be installed.");
  }
}

/**
 * Assembles `padded(...args) { sp -= PADDING; result = original(...args); sp += PADDING }`.
 * A wrapper in JavaScript would be far slower, and would stop Python from waiting for promises.
 * @param {{parameters: number, results: number}} signature All of them 32-bit integers.
 */
function paddingModule({ parameters, results }) {
  const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];
  const [I32, SIGNATURE, FUNCTION, GLOBAL, MUTABLE] = [0x7f, 0x60, 0, 3, 1];
  const [END, CALL, LOCAL_GET, GLOBAL_GET, GLOBAL_SET] = [0x0b, 0x10, 0x20, 0x23, 0x24];
  const [CONST, ADD, SUBTRACT] = [0x41, 0x6a, 0x6b];

  /** Every length here is under 128, and so takes one byte. @param {(number | number[])[]} items */
  const vector = (items) => [items.length, ...items.flat()];
  const name = (/** @type {string} */ text) => vector([...new TextEncoder().encode(text)]);
  /** @param {number} id @param {(number | number[])[]} entries */
  const section = (id, ...entries) => [id, ...vector(vector(entries))];
  const integers = (/** @type {number} */ count) => vector(Array(count).fill(I32));

  const padding = [CONST, (PADDING & 0x7f) | 0x80, PADDING >> 7];
  const move = (/** @type {number} */ how) => [GLOBAL_GET, 0, ...padding, how, GLOBAL_SET, 0];
  const pushArguments = Array.from({ length: parameters }, (_, i) => [LOCAL_GET, i]).flat();
  const noLocals = vector([]);
  const body = [...noLocals, ...move(SUBTRACT), ...pushArguments, CALL, 0, ...move(ADD), END];

  return new WebAssembly.Module(
    new Uint8Array([
      ...HEADER,
      ...section(TYPES, [SIGNATURE, ...integers(parameters), ...integers(results)]),
      ...section(
        IMPORTS,
        [...name("env"), ...name("sp"), GLOBAL, I32, MUTABLE],
        [...name("env"), ...name("original"), FUNCTION, 0],
      ),
      ...section(FUNCTIONS, 0),
      ...section(EXPORTS, [...name("padded"), FUNCTION, 1]),
      ...section(CODE, vector(body)),
    ]),
  );
}
