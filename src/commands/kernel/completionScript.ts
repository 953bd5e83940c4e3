import * as Args from "@effect/cli/Args"
import * as CliCommand from "@effect/cli/Command"
import * as Options from "@effect/cli/Options"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { specsOf } from "./argv.js"
import { type Group, loadChildren, type Node, type Params } from "./Command.js"
import { type ParamSpec, toArgs, toOptions } from "./Param.js"
import { commonFlags } from "./Program.js"

type Completable = CliCommand.Command<string, unknown, unknown, unknown>

// `@effect/cli` puts descriptions into the scripts unquoted.
const plain = (text: string) => text.replace(/[^\w ,./()@-]/g, "")

const completable = (spec: ParamSpec) => {
  if (!spec.isFlag) return Args.withDescription(toArgs(spec), plain(spec.help))
  const aliases = spec.names.filter((name) => name !== spec.name).map((name) => name.replace(/^--?/, ""))
  const options = aliases.reduce((all, alias) => Options.withAlias(all, alias), toOptions(spec))
  return Options.withDescription(options, plain(spec.help))
}

const toCliCommand = <E, R>(name: string, node: Node<E, R>, globals: Params): Effect.Effect<Completable> =>
  Effect.gen(function* () {
    const own = node._tag === "Command" ? specsOf(node.params) : []
    const isFree = (spelling: string) => !own.some((spec) => spec.names.includes(spelling))
    const inherited = specsOf(globals)
      .filter((spec) => isFree(spec.name) && spec !== commonFlags.help.spec && spec !== commonFlags.version.spec)
      .map((spec) => ({ ...spec, names: spec.names.filter(isFree) }))
    const params = [...own, ...inherited].filter((spec) => !spec.hidden).map(completable)
    const self = CliCommand.withDescription(CliCommand.make(name, { params }), plain(node.summary))
    if (node._tag === "Command") return self as Completable
    const children = yield* Effect.forEach(yield* loadChildren(node), (child) =>
      Effect.forEach([child.name, ...child.aliases], (spelling) => toCliCommand(spelling, child.node, globals))
    )
    const all = children.flat()
    return (Arr.isNonEmptyArray(all) ? CliCommand.withSubcommands(self, all) : self) as Completable
  })

/** `@effect/cli` also offers three flags of its own, which the front door does not take. */
const withoutBuiltIns = (lines: ReadonlyArray<string>) =>
  lines
    .filter((line) => !/(-l |^\s*'--)(completions|log-level|wizard)\b/.test(line))
    .map((line) => line.replace(/ --(completions|log-level|wizard)(?=[ "])/g, ""))

/**
 * For bash, `@effect/cli` labels the case of `a b sub-issues` as `a,b,sub__issues` but looks for `a__b,sub-issues`, and
 * joins choices with commas where `compgen` wants spaces.
 */
const mendBash = (line: string) =>
  line
    .replace(
      /^(\s*)([\w,]+),(\w+)\)$/,
      (_, indent, parents: string, name: string) =>
        `${indent}${parents.replaceAll(",", "__")},${name.replaceAll("__", "-")})`
    )
    .replace(/compgen -W "[\w,-]+"/, (choices) => choices.replaceAll(",", " "))

const generators = {
  bash: CliCommand.getBashCompletions,
  zsh: CliCommand.getZshCompletions,
  fish: CliCommand.getFishCompletions
}

export interface CommandTree<E, R> {
  readonly name: string
  readonly root: Group<E, R>
  readonly globals: Params
}

export const completionScript = Effect.fnUntraced(function* <E, R>(
  program: CommandTree<E, R>,
  shell: keyof typeof generators
) {
  const tree = yield* toCliCommand(program.name, program.root, { ...commonFlags, ...program.globals })
  return withoutBuiltIns(yield* generators[shell](tree, program.name))
    .map(mendBash)
    .join("\n")
})
