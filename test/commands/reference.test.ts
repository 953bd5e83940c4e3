import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { chaotic } from "../../src/commands/chaotic/program.js"
import { loadChildren } from "../../src/commands/kernel/Command.js"
import { helpFor } from "../../src/commands/kernel/help.js"
import { commonFlags } from "../../src/commands/kernel/Program.js"
import { program as shwarm } from "../../src/commands/shwarm/program.js"
import { draw } from "../../src/services/draw.js"

const sections = Effect.fnUntraced(function* (path: Array<string>, node, globals) {
  const help = (yield* draw({ colour: false, columns: undefined }, yield* helpFor(path, node, globals))).join("\n")
  // The global flags stand once, at the top.
  const text = path.length === 1 ? help : help.replace(/Global flags:.*?\n\n/s, "")
  const children = node._tag === "Group" ? yield* loadChildren(node) : []
  const below = yield* Effect.forEach(children, (child) => sections([...path, child.name], child.node, globals))
  return [`${"#".repeat(Math.min(path.length, 3))} ${path.join(" ")}\n\n\`\`\`text\n${text}\n\`\`\`\n`, ...below.flat()]
})

test.each([chaotic, shwarm])("the reference of $name is its help; `npm run reference` rewrites it", async (program) => {
  const page = await Effect.runPromise(sections([program.name], program.root, { ...commonFlags, ...program.globals }))
  const notice = "<!-- Generated from the command definitions by `npm run reference`. -->\n"
  await expect([notice, ...page].join("\n")).toMatchFileSnapshot(`../../docs/reference/${program.name}.md`)
})
