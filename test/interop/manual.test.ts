import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import { expect, onTestFinished, test, vi } from "vitest"
import { freshDatabase, postgresUrl } from "../support/backings.js"
import { freePort, request } from "../support/http.js"
import { examplesOn, pages } from "../support/manual/pages.js"
import { newReader } from "../support/manual/reader.js"
import { launchMcp } from "../support/mcp.js"
import { writeOriginalDatabase } from "../support/originalDatabase.js"
import { busyboxImage } from "../support/podman.js"
import { startLinkHost } from "../support/shwarm/linkHost.js"
import { startShwarm } from "../support/shwarm/server.js"
import { jsonLines } from "../support/transfer.js"

// Follows each page of the manual from an empty home. A command is typed as it stands and must succeed, unless the
// page's story below has a step for it, under some words of its own. Every other block needs a step.

const notRun = {
  "npm ci": "It builds and tests this checkout, which .ci/run does.",
  "npm run ": "Likewise, or it is a benchmark.",
  "npm link": "It rebuilds this checkout, so .ci/install runs it.",
  "npm install --global": "It compiles SQLite, so .ci/install installs the tarball.",
  'from "workgate/': "library.test.ts runs it, against the installed tarball.",
  "caddy reverse-proxy": "It would ask a public authority for a certificate.",
  " = command({": "It is an excerpt of the source."
}

const password = [/Password/, "long-enough"] as const
const yes = [/\[y\/N\]/, "y"] as const
const linkHost = await startLinkHost()
const podman = busyboxImage()

const newDatabase = async () => {
  const scope = Effect.runSync(Scope.make())
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  return Redacted.value((await Effect.runPromise(Scope.extend(freshDatabase, scope))).databaseUrl)
}

/** Where the README says that the other pages begin. */
const withIssue = async () => {
  const reader = await newReader()
  await reader.run('chaotic init --key APP; chaotic issue create "Fix login"')
  return reader
}

/** Ada is logged in to a server, which stands for tracker.example.com, and has the project APP there. */
const withServer = async () => {
  const ada = await newReader()
  ada.swaps["https://tracker.example.com"] = `http://127.0.0.1:${ada.port}`
  await ada.serve("chaotic serve")
  await ada.run(`chaotic config set-url https://tracker.example.com
    chaotic auth signup --name Ada --email ada@example.com --password ${password[1]}
    chaotic team create Acme ACME; chaotic project create App APP`)
  return ada
}

const withShwarm = async (generation?: "status") => {
  const [reader, server] = [await newReader(), await startShwarm(generation)]
  server.addNode("minecraft-in-doom")
  const key = server.issueKey("@you")
  reader.env.SHWARM_SERVER = server.origin
  const logIn = (command: string) => reader.run(command, /key/i, key.secret)
  return { reader, server, key, logIn }
}

/** An example's values are its own, so what is compared is its keys, their types and any `code`. */
const shapeOf = (value, key?: string) => {
  if (value === null || key === "code" || typeof value === "boolean") return value
  if (typeof value !== "object") return expect.any(value.constructor)
  if (Array.isArray(value)) return value.map((item) => shapeOf(item))
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shapeOf(item, key)]))
}
const expectLike = (example: string, actual) => expect(actual).toMatchObject(shapeOf(JSON.parse(example)))

const launchedBy = (settings: string, reader) => {
  const [{ command, args }] = Object.values(JSON.parse(settings).mcpServers)
  return launchMcp(command, args, { cwd: reader.home, env: reader.env })
}

/** Each sets the scene, and gives its reader and its steps. */
const stories = {
  "README.md": async () => {
    const reader = await newReader()
    return {
      reader,
      "chaotic await": async (command) =>
        expect(await reader.wake(command, 'chaotic issue comment APP-1 "Go ahead"')).toContain("Go ahead")
    }
  },

  "docs/agent-loop.md": async () => {
    const reader = await withIssue()
    return {
      reader,
      already_claimed: async (json) => {
        await reader.run("chaotic issue create Second; CHAOTIC_AGENT=bot chaotic issue start APP-2")
        expectLike(json, await reader.json("CHAOTIC_AGENT=rival chaotic issue start APP-2 --json", 1))
      }
    }
  },

  "docs/await.md": async () => {
    const reader = await withIssue()
    const bot = "CHAOTIC_AGENT=bot chaotic issue"
    const read = (file) => readFileSync(join(reader.cwd, file), "utf8")
    return {
      reader,
      "--type commented": (command) => reader.wake(command, `${bot} comment APP-1 Hello`),
      "--until": async (command) =>
        expect(await reader.wake(command, `${bot} move APP-1 todo; ${bot} move APP-1 in_review`)).toContain(
          "in_review"
        ),
      // The handler fails on the second event, which the next run must then begin with.
      "--follow": async (command) => {
        reader.write("handle", `#!/bin/sh\necho "$1" | jq -r .new_value >> seen\n[ $(wc -l < seen) != 2 ]`)
        reader.write("seen", "")
        for (const seen of ["Hello\ntodo\n", "Hello\ntodo\ntodo\nin_review\n"]) {
          const terminal = reader.start(command)
          await vi.waitFor(() => expect(read("seen")).toBe(seen), 30_000)
          await terminal.pressCtrlC()
        }
      }
    }
  },

  "docs/documents.md": async () => {
    const reader = await withIssue()
    return {
      reader,
      "await doc": (command) => reader.wake(command, "CHAOTIC_AGENT=bot chaotic doc comment D-1 Yes"),
      "epic show": async (command) => expect(await reader.run(command)).toContain("the provider's metadata")
    }
  },

  "docs/harness.md": async () => {
    const reader = await withIssue()
    await reader.run("git init -q; git -c user.name=Ada -c user.email=ada@example.com commit -qm Start --allow-empty")
    reader.write("agent.sh", "#!/bin/sh\njq -e .title\n")
    reader.standIn("claude", 'chaotic issue close "$(jq -r .identifier)"')
    const works = (outcome: RegExp) => async (command) => {
      await reader.run("chaotic issue create More")
      const terminal = reader.start(command)
      await terminal.shows(outcome)
      await terminal.pressCtrlC()
    }
    return {
      reader,
      "./agent.sh": works(/APP-2 in_review/),
      "claude -p": works(/APP-3 done/),
      not_ready: async (json) => {
        await reader.run("chaotic issue create Later --blocked-by APP-1")
        expectLike(json, await reader.json("chaotic issue why APP-4 --json"))
      }
    }
  },

  "docs/mcp.md": async () => {
    const reader = await withIssue()
    return {
      reader,
      mcpServers: async (json) =>
        expect((await (await launchedBy(json, reader)).call("issue_ready")).text).toContain("Fix login")
    }
  },

  "docs/moving-in.md": async () => {
    const reader = await newReader({ "postgres://db/workgate": await newDatabase() })
    const bead = (id, status) => ({ id, title: id, status, priority: 2, issue_type: "task" })
    reader.write(
      ".beads/issues.jsonl",
      jsonLines(bead("bd-1", "open"), bead("bd-2", "open"), bead("bd-9", "tombstone"))
    )
    reader.write("jira.csv", "Issue key,Resumen,Estado\nWEB-1,Arreglar el acceso,En pruebas\n")
    return {
      reader,
      '"skipped"': async (json) => expectLike(json, await reader.json("chaotic import .beads/issues.jsonl --json")),
      '"format":"workgate"': (lines) => {
        const rows = readFileSync(join(reader.cwd, "issues.jsonl"), "utf8")
          .trim()
          .split("\n")
          .map((row) => JSON.parse(row))
        const [first, row, last] = lines.split("\n")
        expectLike(first, rows[0])
        expectLike(
          row,
          rows.find(({ table }) => table === "issues")
        )
        expectLike(last, rows.at(-1))
      },
      "data/chaotic.db": (command) => {
        writeOriginalDatabase(join(reader.home, ".chaotic/data/chaotic.db"))
        return reader.run(command)
      },
      "chaotic restore": (command) => reader.run(command, ...yes)
    }
  },

  "docs/rituals.md": async () => {
    const reader = await withIssue()
    reader.write("package.json", '{"scripts": {"test": "true"}}')
    return {
      reader,
      "cannot be closed": async (transcript) => {
        const [command, ...shown] = transcript.replace(/^\$ /, "").split("\n")
        const anyCursor = (text) => text.trim().replace(/--since \d+/, "--since N")
        const refusal = await reader.start(command).ends(1)
        expect(anyCursor(refusal)).toBe(anyCursor(shown.join("\n")))
        const [complete, wait] = refusal.match(/chaotic .*/g)
        await reader.run(`${complete}; CHAOTIC_AGENT=bot ${wait}`)
        expect((await reader.json("chaotic issue show APP-1 --json")).status).toBe("done")
      }
    }
  },

  "docs/server.md": async () => {
    const reader = await newReader()
    return { reader, "chaotic serve": reader.serve, "auth signup": (command) => reader.run(command, ...password) }
  },

  "docs/server.md#TLS": async () => {
    const reader = await newReader()
    return { reader, "chaotic serve": reader.serve }
  },

  "docs/server.md#PostgreSQL and several processes": async () => {
    const example = "postgres://chaotic:secret@db.example.com/chaotic?sslmode=verify-full"
    const reader = await newReader({ [example]: await newDatabase(), 24268: await freePort() })
    return {
      reader,
      "chaotic serve": async (command) => {
        const [, origin] = await (await reader.serve(command)).shows(/Serving PostgreSQL .* at (http\S+)\s/)
        expect((await request(origin, "GET /health")).status).toBe(200)
      }
    }
  },

  "docs/server.md#Agents in containers": async () => {
    const reader = await withIssue()
    reader.swaps["172.17.0.1"] = "127.0.0.1"
    // The container is another home, with only the variables that -e names.
    reader.standIn(
      "docker",
      `shift
      while [ "$1" = -e ]; do
        case $2 in *=*) given="$given $2" ;; *) given="$given $2=$(printenv "$2")" ;; esac
        shift 2
      done
      cd / && env -i PATH="$PATH" HOME="$HOME/container" $given chaotic issue next --json`
    )
    return {
      reader,
      "chaotic serve": reader.serve,
      "docker run": async (command) => expect(await reader.run(command)).toContain("builder")
    }
  },

  "docs/server.md#Upgrading": async () => {
    const reader = await newReader()
    reader.write("package/package.json", '{"name": "workgate", "version": "0.2.0"}')
    await reader.run("tar czf workgate-0.2.0.tgz package")
    return {
      reader,
      "chaotic upgrade": (command) =>
        reader.run(`${command}\ngrep 0.2.0 ~/global/lib/node_modules/workgate/package.json`)
    }
  },

  "docs/server.md#Logs, stopping and limits": async () => {
    const reader = await newReader()
    const server = await reader.serve("chaotic serve")
    const body = { email: "ada@example.com", password: "not-hers" }
    await request(`http://127.0.0.1:${reader.port}`, "POST /api/auth/login", { body })
    return { wrong_login: async (json) => expectLike(json, JSON.parse((await server.shows(/\{.*wrong_login.*\}/))[0])) }
  },

  "docs/setup.md": async () => ({ reader: await newReader() }),

  "docs/setup.md#A server": async () => {
    const reader = await newReader((await withServer()).swaps)
    return { reader, "auth login": (command) => reader.run(command, ...password) }
  },

  "docs/shwarm.md": async () => {
    const { reader, server, key, logIn } = await withShwarm()
    return {
      reader,
      "shwarm login": logIn,
      default_profile: async (toml) => {
        Object.assign(reader.swaps, { "https://shwarm.org": server.origin, ebn57zudpla4wzyhowpg: key.keyid })
        reader.write("../.config/shwarm/config.toml", reader.swapped(toml))
        await reader.run("cd ~/.config/shwarm/keys; mv default.key work.key")
        expect(await reader.run("shwarm post minecraft-in-doom again --json")).toContain("@you/agent")
      }
    }
  },

  "docs/shwarm-library.md": async () => {
    const { reader, logIn } = await withShwarm()
    reader.standIn("claude", 'shift 4; "$@" < /dev/null')
    return {
      reader,
      "shwarm login": logIn,
      mcpServers: async (json) => expect((await (await launchedBy(json, reader)).call("whoami")).text).toContain("@you")
    }
  },

  "docs/shwarm-run.md": async () => {
    const links = [linkHost.repo({ "soak.sh": "#!/bin/sh\necho soaked\n" })]
    const runs = (generation, publish) => async (command) => {
      const { reader, server, logIn } = await withShwarm(generation)
      publish(server)
      await logIn("shwarm login --key - --as @you/agent")
      reader.swaps["docker.io/library/alpine"] = podman.image
      Object.assign(reader.env, linkHost.env, podman.env, { XDG_CONFIG_HOME: join(reader.home, ".config") })
      await reader.run(command, ...yes)
      expect(JSON.stringify(server.posted())).toContain("soaked")
    }
    return {
      "/block-placement": runs(undefined, ({ addNode, addSubmission }) => {
        addNode("minecraft-in-doom/block-placement", { check: { runs: { command: "./soak.sh" } } })
        addSubmission("minecraft-in-doom/block-placement", { links })
      }),
      "--claim": runs("status", ({ addPost }) =>
        addPost("minecraft-in-doom", { id: "p_f1nnb10ckd", text: "done", claim: "passed", links })
      )
    }
  },

  "docs/sprints.md": async () => ({ reader: await withIssue() }),

  "docs/teams.md": async () => {
    const ada = await withServer()
    const bo = await newReader(ada.swaps)
    return {
      reader: ada,
      "team invite": async (command) => {
        bo.swaps.TOKEN = /accept-invite (\w+)/.exec(await ada.run(command))[1]
      },
      "config set-url": bo.run,
      "auth signup": (command) => bo.run(command, ...password),
      "remove-member": (command) => ada.run(command, ...yes)
    }
  },

  "docs/templates.md": async () => {
    const reader = await withIssue()
    return {
      reader,
      "sections:": async (yaml) => {
        reader.write("file.yaml", yaml)
        expect(await reader.run("chaotic template import file.yaml --name file")).not.toMatch(/ignor/i)
        expect(await reader.run("chaotic template apply file --project APP")).toMatch(/write-tests +created/)
      }
    }
  },

  "docs/web.md": async () => {
    const reader = await withIssue()
    return {
      reader,
      "chaotic ui": async (command) => {
        reader.standIn("browser", 'echo "$1" > opened')
        const terminal = reader.start(`BROWSER=browser ${command}`)
        const link = await vi.waitFor(() => new URL(readFileSync(join(reader.cwd, "opened"), "utf8")), 30_000)
        expect((await request(link.origin, `GET ${link.pathname}`)).text).toContain("<script")
        await terminal.pressCtrlC()
      }
    }
  }
}

/** A page is one test, but a section with a story of its own begins another, which runs to the next such. */
const parts = new Map(Object.keys(stories).map((name) => [name, []]))
for (const page of pages) {
  let name = page
  for (const example of examplesOn(page)) {
    if (`${page}#${example.heading}` in stories) name = `${page}#${example.heading}`
    if (!Object.keys(notRun).some((words) => example.text.includes(words))) {
      parts.set(name, [...(parts.get(name) ?? []), example])
    }
  }
}

test.for(Object.keys(notRun))("the manual still has %s, which is not run here", (words) =>
  expect(pages.flatMap(examplesOn).some(({ text }) => text.includes(words))).toBe(true)
)

test.for([...parts])("the examples of %s work", async ([name, examples], { skip }) => {
  skip(!postgresUrl && examples.some(({ text }) => text.includes("postgres://")), "It needs PostgreSQL.")
  const { reader, ...steps } = (await stories[name]?.()) ?? {}
  const unused = Object.keys(steps).filter((words) => !examples.some(({ text }) => text.includes(words)))
  expect([examples.length > 0, unused], "a story or a step has no example").toEqual([true, []])

  for (const { language, text } of examples) {
    const step =
      Object.entries(steps).find(([words]) => text.includes(words))?.[1] ?? (language === "sh" && reader?.run)
    expect(step, `no step follows: ${text}`).toBeTruthy()
    await step(text)
  }
})
