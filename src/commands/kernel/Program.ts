import type * as Layer from "effect/Layer"
import type { KernelError } from "../../schemas/usage.js"
import type { View } from "../../schemas/view.js"
import type { Group, KernelServices, Params, Values } from "./Command.js"
import { Flag } from "./Param.js"

/** How a command that failed ends. */
export interface Failure {
  readonly exitCode: number
  /** Printed on stdout under `--json`. */
  readonly json: unknown
  /** Printed on stderr otherwise. */
  readonly text: View
}

/** The flags that work before or after any command of either program. A command's own flag of the same name wins. */
export const commonFlags = {
  json: Flag.boolean("--json", "Print one JSON value"),
  yes: Flag.boolean("-y, --yes", "Answer yes to confirmations"),
  profile: Flag.text("-p, --profile", "Use this profile's settings"),
  help: Flag.boolean("-h, --help", "Show help"),
  version: Flag.boolean("--version", "Show the version")
}

/** One of the package's commands, as the front door runs it. */
export interface Program<E, R, G extends Params = Record<never, never>> {
  readonly name: string
  readonly root: Group<E | KernelError, R | KernelServices>
  /** Global flags besides the common ones. */
  readonly globals: G
  /** Those of them that make sense only for JSON, and so stand for `--json` too. */
  readonly implyJson?: Params
  /** What happens when a flag that takes one value is given twice. */
  readonly repeatedFlag: "last wins" | "refused"
  /** The program's services. It is built only for a command that runs, never for help. */
  readonly layer: (globals: Values<G & typeof commonFlags>) => Layer.Layer<R, E | KernelError, KernelServices>
  readonly failure: (error: E | KernelError) => Failure
}
