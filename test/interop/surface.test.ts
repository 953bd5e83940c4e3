import { readFileSync } from "node:fs"
import { expect, test } from "vitest"
import { specsOf } from "../../src/commands/kernel/argv.js"
import { globalFlags, sorted } from "../support/commandTree.js"

const surface = JSON.parse(readFileSync(new URL("../../../shared/chaotic/cli-surface.json", import.meta.url), "utf8"))

/** Defaults that differ on purpose, as docs/differences.md says. */
const ownDefaults = new Set(["--sort-by"])

const isUnset = (value: unknown) => !value || (Array.isArray(value) && value.length === 0)

const expectFlags = (options, specs) => {
  for (const option of options) {
    for (const name of [...option.flags, ...(option.negated_flags ?? [])]) {
      const spec = specs.find(({ names }) => names.includes(name))
      expect.soft(spec, name).toBeDefined()
      if (spec === undefined) continue
      expect.soft(spec.kind === "boolean", `${name} is a switch`).toBe(option.kind === "flag")
      expect.soft(spec.required && !option.required, `${name} became required`).toBe(false)
      if (option.multiple) expect.soft(spec.repeated, `${name} repeats`).toBe(true)
      if (option.long_text) expect.soft(spec.help, `${name} reads files`).toContain("@path")
      if (option.choices && spec.choices)
        expect.soft(spec.choices, name).toEqual(expect.arrayContaining(option.choices))
      if (!isUnset(option.default) && spec.fallback && !ownDefaults.has(spec.name)) {
        expect.soft(spec.fallback, `${name}'s default`).toEqual(option.default)
      }
    }
  }
}

test("the global flags exist", () => expectFlags(surface.globals, specsOf(globalFlags)))

test.each(surface.commands.map((entry) => [["chaotic", ...entry.path].join(" "), entry]))(
  "%s takes the original's arguments and flags",
  async (_, { path, options, arguments: theirs }) => {
    const { command, error } = await sorted(path)
    expect(error).toBeUndefined()
    const own = specsOf(command.params)
    expectFlags(options, [...own, ...specsOf(globalFlags)])

    const required = own.filter((spec) => spec.isFlag && spec.required).map(({ name }) => name)
    expect(options.flatMap(({ flags }) => flags)).toEqual(expect.arrayContaining(required))
    const ours = own.filter((spec) => !spec.isFlag)
    // A list of issues to show is optional there, but an empty one does nothing.
    const needed = theirs.filter(
      (argument) => argument.required || (argument.variadic && argument.name === "identifiers")
    )
    expect(ours.filter((spec) => spec.required).length).toBeLessThanOrEqual(needed.length)
    for (const [index, { name, variadic, choices }] of theirs.entries()) {
      const spec = ours[index] ?? ours.find(({ repeated }) => repeated)
      expect(spec, name).toBeDefined()
      if (variadic) expect(spec.repeated, `${name} repeats`).toBe(true)
      if (choices && spec.choices) expect(spec.choices, name).toEqual(expect.arrayContaining(choices))
    }
  }
)
