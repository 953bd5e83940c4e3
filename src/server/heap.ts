import { setFlagsFromString } from "node:v8"
import * as Effect from "effect/Effect"

const growBy = (percent: number) => Effect.sync(() => setFlagsFromString(`--heap-growing-percent=${percent}`))

/**
 * Where memory is plentiful, V8 lets the heap reach four times what is live, and every long poll lives long enough to
 * count. The default, 0, is put back because V8 refuses a code cache that was saved under other flags.
 */
export const keepHeapSmall = Effect.acquireRelease(growBy(100), () => growBy(0))
