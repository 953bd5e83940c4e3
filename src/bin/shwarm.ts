import { runMain } from "../commands/kernel/main.js"
import { program } from "../commands/shwarm/program.js"

/** Runs a `shwarm` command line in this process, and resolves to its exit code. */
export const main = (argv: ReadonlyArray<string>, released?: AbortSignal) => runMain(program, argv, released)
