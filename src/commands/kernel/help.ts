import * as Effect from "effect/Effect"
import { bold, line, type Table, type View } from "../../schemas/view.js"
import { specsOf } from "./argv.js"
import { type Command, type Group, loadChildren, type Node, type Params } from "./Command.js"
import type { ParamSpec } from "./Param.js"

const section = (title: string, rows: Table["rows"]): View =>
  rows.length > 0 && ["", bold(title), { _tag: "Table", header: undefined, rows, elastic: [], indent: 2 }]

const spelling = (spec: ParamSpec) => {
  if (!spec.isFlag) return `${spec.required ? `<${spec.name}>` : `[${spec.name}]`}${spec.repeated ? "..." : ""}`
  const value = spec.placeholder ?? (spec.choices ? "CHOICE" : "TEXT")
  return spec.names.join(", ") + (spec.kind === "boolean" ? "" : ` ${value}`)
}

const explanation = (spec: ParamSpec) =>
  spec.help +
  (spec.choices ? `: ${spec.choices.join(", ")}` : "") +
  (spec.fallback !== undefined && spec.fallback !== false ? ` (default: ${spec.fallback})` : "") +
  (spec.isFlag && spec.required ? " (required)" : "")

const rowsOf = (specs: ReadonlyArray<ParamSpec>) =>
  specs.filter((spec) => !spec.hidden).map((spec) => [spelling(spec), explanation(spec)])

const commandHelp = <E, R>(path: string, command: Command<E, R>, globals: Params): View => {
  const specs = specsOf(command.params)
  const args = specs.filter((spec) => !spec.isFlag)
  const everywhere = specsOf(globals).flatMap(({ name }) => (name === "--version" ? [] : [name]))
  return [
    `${command.summary}.`,
    "",
    line(bold("Usage: "), [path, ...args.map(spelling), "[flags]"].join(" ")),
    section("Arguments:", rowsOf(args)),
    section("Flags:", rowsOf(specs.filter((spec) => spec.isFlag))),
    "",
    line(bold("Global flags: "), everywhere.join(", ")),
    "",
    line(bold("Example: "), command.example)
  ]
}

const firstExample = <E, R>(node: Node<E, R> | undefined): Effect.Effect<string | undefined> =>
  node?._tag === "Group"
    ? Effect.flatMap(loadChildren(node), ([first]) => firstExample(first?.node))
    : Effect.succeed(node?.example)

const groupHelp = Effect.fnUntraced(function* <E, R>(path: string, group: Group<E, R>, globals: Params) {
  const children = yield* loadChildren(group)
  const example = yield* firstExample(children[0]?.node)
  return [
    `${group.summary}.`,
    "",
    line(bold("Usage: "), `${path} <command> [flags]`),
    section(
      "Commands:",
      children.map(({ name, aliases, node }) => [[name, ...aliases].join(", "), node.summary])
    ),
    section("Global flags:", rowsOf(specsOf(globals))),
    "",
    line(bold("Example: "), example)
  ] satisfies View
})

export const helpFor = <E, R>(path: ReadonlyArray<string>, node: Node<E, R>, globals: Params): Effect.Effect<View> =>
  node._tag === "Group"
    ? groupHelp(path.join(" "), node, globals)
    : Effect.succeed(commandHelp(path.join(" "), node, globals))
