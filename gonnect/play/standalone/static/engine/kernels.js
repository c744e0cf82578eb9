// Running a module of wasm/toolchain.py: its memory, and the little that it asks of its host.
//
// Memory holds the module's constants, its stack, what is reserved, what is kept, and then what
// the call in progress has allocated. It gets again what it has let go.

const PAGE_BYTES = 1 << 16;
const STACK_BYTES = 1 << 20;
const ALIGNMENT = 64;
const TABLE_LENGTH = 4096; // For functions whose address is taken, such as lists' destructors.

export const roundUp = (number, step) => Math.ceil(number / step) * step;

export function decode(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** An array in a module's memory. A kernel that is given it gets its address. */
class Shared {
  constructor(memory, Type, address, length) {
    Object.assign(this, { memory, Type, address, length, view: null });
  }

  valueOf() {
    return this.address;
  }

  /** Good until the memory next grows. */
  get items() {
    if (!this.view?.length)
      this.view = new this.Type(this.memory.buffer, this.address, this.length);
    return this.view;
  }
}

export class Kernels {
  #memory;
  #stack;
  #stackTop;
  #reserved;
  #kept = 0;
  #used;
  #records = []; // Of the allocations of the call in progress.
  #exports;

  static async start(code) {
    const kernels = new Kernels(code.length);
    const { instance } = await WebAssembly.instantiate(code, { env: kernels.#host() });
    kernels.#exports = instance.exports;
    return kernels;
  }

  /** The constants cannot be longer than the module that holds them. */
  constructor(codeBytes) {
    this.#stackTop = this.#reserved = this.#used = roundUp(codeBytes + STACK_BYTES, PAGE_BYTES);
    this.#memory = new WebAssembly.Memory({ initial: this.#stackTop / PAGE_BYTES });
    this.#stack = new WebAssembly.Global({ value: "i32", mutable: true }, this.#stackTop);
  }

  /** Zeros, which last as long as the module. */
  reserve(Type, length) {
    this.#used = this.#reserved;
    const address = this.#allocate(length * Type.BYTES_PER_ELEMENT);
    this.#reserved = this.#used;
    const array = new Shared(this.#memory, Type, address, length);
    array.items.fill(0);
    return array;
  }

  call(name, ...values) {
    this.#used = Math.max(this.#reserved, this.#kept);
    this.#records.length = 0;
    try {
      return this.#exports[name](...values);
    } catch (error) {
      this.#stack.value = this.#stackTop;
      throw new Error(`the kernel “${name}” failed: ${error.message}`);
    }
  }

  /** What this call allocates lasts until the next such call. Reserve nothing in between. */
  callAndKeep(name, ...values) {
    this.#kept = 0;
    this.call(name, ...values);
    this.#kept = this.#used;
  }

  #allocate(bytes) {
    const address = this.#used;
    this.#used = roundUp(address + bytes, ALIGNMENT);
    const lacking = this.#used - this.#memory.buffer.byteLength;
    if (lacking > 0) this.#memory.grow(Math.ceil(lacking / PAGE_BYTES));
    return address;
  }

  #host() {
    const words = (address, count) => new Uint32Array(this.#memory.buffer, address, count);
    const longs = (address, count) => new BigInt64Array(this.#memory.buffer, address, count);
    // An allocation's record is the address of its data, the data's length, and its references.
    const allocateFor = (record, bytes) => {
      const data = this.#allocate(Number(bytes));
      words(record, 2).set([data, Number(bytes)]);
      return data;
    };
    const newRecord = (bytes) => {
      const isSpare = ([, length, references]) => references === 0 && length >= bytes;
      let record = this.#records.find((each) => isSpare(words(each, 3)));
      if (!record) {
        this.#records.push((record = this.#allocate(12)));
        allocateFor(record, bytes);
      }
      words(record, 3)[2] = 1;
      return record;
    };
    const long = (low, high) => (high << 64n) + BigInt.asUintN(64, low);
    return {
      ...mathematics(),
      __linear_memory: this.#memory,
      __stack_pointer: this.#stack,
      __indirect_function_table: new WebAssembly.Table({
        element: "anyfunc",
        initial: TABLE_LENGTH,
      }),
      __multi3: (result, aLow, aHigh, bLow, bHigh) => {
        const product = long(aLow, aHigh) * long(bLow, bHigh);
        longs(result, 2).set([product, product >> 64n]);
      },
      NRT_MemInfo_alloc_aligned: newRecord,
      NRT_MemInfo_new_varsize: newRecord,
      NRT_MemInfo_new_varsize_dtor: newRecord,
      NRT_MemInfo_varsize_alloc: allocateFor,
      NRT_MemInfo_varsize_free: () => {},
      NRT_MemInfo_varsize_realloc: (record, bytes) => {
        const [old, length] = words(record, 2);
        const data = allocateFor(record, bytes);
        const end = old + Math.min(length, Number(bytes));
        new Uint8Array(this.#memory.buffer).copyWithin(data, old, end);
        return data;
      },
      // numba reshapes only contiguous arrays, so the new strides follow from the new shape.
      numba_attempt_nocopy_reshape: (_rank, _shape, _strides, rank, shape, strides, item, isF) => {
        const [lengths, steps] = [shape, strides].map((address) => longs(address, Number(rank)));
        const axes = [...lengths.keys()];
        let step = item;
        for (const axis of isF ? axes : axes.reverse()) {
          steps[axis] = step;
          step *= lengths[axis];
        }
        return 1;
      },
    };
  }
}

/** C's functions, which have JavaScript's names, or those and an f for single precision. */
function mathematics() {
  const functions = Object.getOwnPropertyNames(Math).map((name) => [name, Math[name]]);
  functions.push(["fmod", (a, b) => a % b], ["exp2", (a) => 2 ** a]);
  return Object.fromEntries(
    functions.flatMap(([name, compute]) => [name, `${name}f`].map((each) => [each, compute])),
  );
}
