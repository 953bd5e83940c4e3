import { writeFileSync } from "node:fs"
import { join } from "node:path"
import * as fc from "effect/FastCheck"
import { beforeAll, describe, expect, test } from "vitest"
import { atTerminal, initialised, makeWorkspace } from "../../support/chaotic.js"

let workspace: Awaited<ReturnType<typeof initialised>>
beforeAll(async () => {
  workspace = await initialised()
  await workspace.json("issue create First")
})

describe("the command line", () => {
  test.each([
    "--json issue show APP-1",
    "issue --json show APP-1",
    "ticket get --json APP-1",
    "issue show APP-1 -y --json"
  ])("%s", async (words) => expect((await workspace.run(words)).json.title).toBe("First"))

  test.each([
    ["issue create --titel x", "Unknown flag --titel.", "Did you mean --title?"],
    ["issue create --TITLE x", "Unknown flag --TITLE.", "Did you mean --title?"],
    ["issue create -title x", "Unknown flag -title.", "Did you mean --title?"],
    ["issue comment APP-1 --force", "Unknown flag --force.", "after --"],
    ["isue list", 'Unknown command "isue" for chaotic.', "Did you mean issue?"],
    ["issue constructor", 'Unknown command "constructor" for chaotic issue.', "chaotic issue --help"],
    ["issue move APP-1 don", "<status> takes one of", "Did you mean done?"],
    ["issue create Fix login", 'Unexpected argument "login".', "quotes"],
    ["issue show", "Missing <identifier>.", "chaotic issue show APP-12"],
    ["issue list --limit 1.5", '--limit takes a whole number of 1 or more, not "1.5".', undefined],
    ["issue start APP-1 --lease 0", "--lease takes a duration above zero", undefined],
    ["issue list --all-projects=no", "--all-projects takes no value.", "--help"],
    ["issue", "chaotic issue needs a command.", undefined],
    ["issue list --profile a/b", '"a/b" cannot name a profile.', "letters"],
    ["issue delete APP-1", "Confirmation required: Delete APP-1 (First)?", "--yes"]
  ])("%s is exit 2", async (words, error, hint) => {
    const result = await workspace.run(`${words} --json`)
    expect([result.code, result.json.error, result.json.hint]).toEqual([
      2,
      expect.stringContaining(error),
      hint && expect.stringContaining(hint)
    ])
    expect(await workspace.run(words.includes("delete") ? "issue" : words)).toMatchObject({ code: 2, stdout: "" })
  })

  test("a value may look like a flag, and text after -- is text", async () => {
    const issue = await workspace.json([
      "issue",
      "create",
      "--description",
      "--json",
      "--priority=HIGH",
      "--type",
      "Tech-Debt",
      "--",
      "--force fails"
    ])
    expect(issue).toMatchObject({
      title: "--force fails",
      description: "--json",
      priority: "high",
      issue_type: "tech_debt"
    })
    expect((await workspace.json("issue create n")).title).toBe("n")
    expect(await workspace.json("issue list -n1")).toHaveLength(1)
  })

  test("a key typed in the wrong place is not repeated", async () => {
    const key = `ck_${"ab".repeat(32)}`
    expect((await workspace.run(`auth whoami ${key}`)).stderr).not.toContain(key.slice(0, 20))
  })

  test("whatever is typed, --json gives one JSON value and no crash", async () => {
    const empty = makeWorkspace()
    const word = fc.oneof(
      fc.constantFrom(..."issue show list create label -n --limit= -- - -y --help help --status @ APP-1 -p".split(" ")),
      fc.string({ maxLength: 4 })
    )
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom("issue", "label", "--yes"),
        fc.array(word, { maxLength: 5 }),
        async (first, words) => {
          const { code, json } = await empty.run(["--json", first, ...words])
          expect([0, 1, 2]).toContain(code)
          expect(json.code).not.toBe("internal")
        }
      ),
      { seed: 3, numRuns: 300 }
    )
  })
})

describe("help", () => {
  test("is short, has an example, needs no tracker and has no colour in a pipe", async () => {
    const { code, stdout } = await makeWorkspace().run("issue start --bogus --help")
    expect([code, stdout.includes("\u001b")]).toEqual([0, false])
    expect(stdout).toContain("Example: chaotic issue start APP-12 --lease 30m")
    expect(stdout.split("\n").length).toBeLessThan(25)
  })

  test("has colour on a terminal, unless NO_COLOR is set", async () => {
    expect((await workspace.run("help issue", atTerminal)).stdout).toContain("\u001b[1m")
    expect((await workspace.run("help issue", { ...atTerminal, env: { NO_COLOR: "1" } })).stdout).not.toContain(
      "\u001b"
    )
  })
})

describe("long text", () => {
  const described = (value: string, stdin?: string) =>
    workspace.run(["--json", "issue", "create", "t", "--description", value], { stdin })

  test("comes from stdin, a file or the flag, untrimmed", async () => {
    writeFileSync(join(workspace.cwd, "notes.md"), "\uFEFF from a file\n")
    const results = [
      await described("-", " piped\n"),
      await described("@notes.md"),
      await described("@@@x"),
      await described("a@b")
    ]
    expect(results.map(({ json }) => json.description)).toEqual([" piped\n", " from a file\n", "@@x", "a@b"])
  })

  test("that is missing, not UTF-8 or endless is exit 2", async () => {
    writeFileSync(join(workspace.cwd, "latin1.md"), Buffer.from([0x63, 0xe9]))
    for (const [value, error] of [
      ["@alice", "no such file"],
      ["@latin1.md", "not UTF-8"],
      ["@/dev/zero", "5 MB"]
    ]) {
      expect(await described(value)).toMatchObject({ code: 2, stdout: expect.stringContaining(error) })
    }
  })
})

test("a confirmation defaults to no, and the end of input is exit 1", async () => {
  const { identifier } = await workspace.json("issue create Doomed")
  const remove = async (answers: Array<string>) => [
    (await workspace.run(`issue delete ${identifier}`, { answers })).code,
    (await workspace.run(`issue show ${identifier}`)).code
  ]
  expect([await remove([""]), await remove([]), await remove(["Y"])]).toEqual([
    [0, 0],
    [1, 0],
    [0, 1]
  ])
})
