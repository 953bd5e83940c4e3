import { chaotic } from "../commands/chaotic/program.js"
import { runMain } from "../commands/kernel/main.js"

export const main = (argv: ReadonlyArray<string>) => runMain(chaotic, argv)
