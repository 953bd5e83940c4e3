import { execFileSync } from "node:child_process"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { makeWorkspace } from "../support/chaotic.js"

/** Runs a script in a real shell that has loaded our completions from `./completions`. */
const inShell = async (shell: string, script: string) => {
  const { start, cwd } = makeWorkspace()
  writeFileSync(join(cwd, "completions"), (await start(`completions ${shell}`).done).stdout)
  return execFileSync(shell, ["-c", script], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd },
    encoding: "utf8",
    timeout: 60_000
  })
}

const cases = [
  ["chaotic iss", "issue"],
  ["chaotic ticket rea", "ready"],
  ["chaotic issue create --prio", "--priority"],
  ["chaotic issue create --priority ur", "urgent"],
  ["chaotic issue sub-issues --js", "--json"],
  ["chaotic auth keys create --exp", "--expires-in"]
]

test.each(cases)("bash completes %s", async (line, expected) => {
  const script = `source ./completions; COMP_WORDS=(${line}); COMP_CWORD=${line.split(" ").length - 1}
    $(complete -p chaotic | sed 's/.*-F \\([^ ]*\\).*/\\1/') chaotic; echo "\${COMPREPLY[@]}"`
  expect((await inShell("bash", script)).trim()).toBe(expected)
})

test.each(cases)("fish completes %s", async (line, expected) => {
  expect((await inShell("fish", `source ./completions; complete -C '${line}' | cut -f 1`)).trim()).toBe(expected)
})

test.each(cases)("zsh completes %s", async (line, expected) => {
  // Completion only runs in the line editor, so it is typed into a shell on a pseudo-terminal.
  const script = `zmodload zsh/zpty; zpty shell zsh -fi
    zpty -w shell 'autoload -U compinit; compinit -u; source ./completions; chaotic() { print -r -- $@ > typed; exit }; echo RE""ADY'
    zpty -r shell seen '*READY*'; zpty -w shell $'${line}\\t'; zpty -r shell >/dev/null; cat typed`
  expect((await inShell("zsh", script)).trim().split(" ").at(-1)).toBe(expected)
})
