import { writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Finished } from "./built.js"

export interface Seat {
  cwd: string
  /** Runs a command line under `--json` and `--yes`. It must exit with `code`, which is 0 by default. */
  run: (line: string, code?: number, env?: Record<string, string>) => Promise<Finished>
  /** Starts a wait, and repeats `cause` until that has ended. */
  awaits: (line: string, cause: () => Promise<unknown>) => Promise<void>
}

export interface Stage {
  /** A team and project key that nobody has used on the server. */
  key: string
  /** Two people, each with a home and a folder of their own, pointed at the server. */
  ada: Seat
  bo: Seat
  url: string
  invitationToken: (email: string, invited: Finished) => string
}

const keyIn = ({ stdout, stderr }: Finished) => /ck_[0-9a-f]{64}/.exec(stdout + stderr)[0]
const emailOf = (name: string, key: string) => `${name}-${key.toLowerCase()}@example.com`

const accounts = async ({ key, ada, bo, url, invitationToken }: Stage) => {
  const { run } = ada
  const [email, boEmail] = [emailOf("ada", key), emailOf("bo", key)]
  await run(`config set-url ${url}`)
  await run("status")
  await run(`auth signup --name Ada --email ${email} --password long-enough`)
  await run("auth logout")
  await run(`auth login --email ${email} --password wrong-one`, 1)
  await run(`auth login --email ${email} --password long-enough`)
  await run(`team create Team ${key} --description "Our team"`)
  await run(`team use ${key}`)
  await run(`project create App ${key} --description "Our app" --estimate-scale linear`)
  await run(`project use ${key}`)
  await run("project update --name Application --default-sprint-budget 30")
  for (const line of ["", "status", "config show", "me", "whoami", "auth whoami"]) await run(line)
  for (const line of ["team list", "team show", "project list", "project show"]) await run(line)
  await run("project show NOPE", 1)

  await run(`auth set-key ${keyIn(await run("auth keys create ci --expires-in 30d"))}`)
  await run("auth clear-key")
  await run(`auth keys revoke ${(await run("auth keys list")).json[0].id}`)
  await run("auth keys list")

  await run(`team invite ${emailOf("cy", key)}`)
  await run(`team cancel-invite ${(await run("team invitations")).json[0].id}`)
  const token = invitationToken(boEmail, await run(`team invite ${boEmail} --role admin`))
  await bo.run(`auth signup --name Bo --email ${boEmail} --password long-enough`)
  await bo.run("team accept-invite unknown", 1)
  await bo.run(`team accept-invite -- ${token}`)
  await bo.run(`team use ${key}`)
  await bo.run(`project use ${key}`)
  await run("team role Bo member")
  await run("team role Ada member", 1)
  await run("team members")

  const botKey = keyIn(await run("agent create bot"))
  await run("agent keys create bot")
  await run("status", 0, { CHAOTIC_API_KEY: botKey })
  await run(`agent delete ${(await run("agent list")).json[0].id}`)
  await run("agent list")
}

const issues = async ({ key, ada: { run }, bo }: Stage) => {
  const [epic, first, second, third] = [1, 2, 3, 4].map((n) => `${key}-${n}`)
  await run('label create bug --color "#ef4444" --description Broken')
  await run("label create spare")
  await run("label update spare --name unused")
  await run("label list")
  await run("label delete unused")

  await run("epic create Launch --priority high --label bug --estimate 8")
  await run(
    `issue create "Fix login" --type bug --status todo --estimate 2 --label bug --epic ${epic} --description Old`
  )
  await run(`issue create --title "Write docs" --priority low --blocked-by ${first}`)
  await run("issue create Again")
  await run(`issue update ${first} --priority medium --description New --points 3 --remove-label bug`)
  await run(`issue update ${second} --label bug --parent ${epic} --relates-to ${third}`)
  await run(`issue assign ${second} Bo --comment Yours`)
  for (const verb of ["escalate", "deescalate", "relations", "history", "show", "open"])
    await run(`issue ${verb} ${first}`)
  await run(`issue history ${first} --version 1`)
  await run(`issue show ${first} ${second}`)
  await run(`issue show ${key}-99`, 1)
  await run(`issue sub-issues ${epic}`)
  await run("epic list")
  await run(`epic show ${epic}`)
  await run("issue ready")
  await run("issue ready --include-assigned --all-projects --limit 1")
  await run("issue list --sort created")
  await run("issue list --sort title --order asc --status todo,backlog --exclude-type epic --skip 1")
  await run("issue list --sort created --label bug --assignee Bo")
  await run("issue list --status nope", 2)
  await run("issue search login")
  await bo.run("issue mine --sort created")

  const { id: comment } = (await run(`issue comment ${first} "@bo look" --note More`)).json
  await run(`issue comment-edit ${first} ${comment} Edited`)
  await run("comments")
  await run(`issue comment-delete ${first} ${comment}`)
  await bo.run(`inbox mark-read ${(await bo.run("inbox")).json[0].id}`)
  await bo.run("inbox list --unread")
  await bo.run("inbox mark-all-read")

  await run(`issue unblock ${third} ${(await run(`issue block ${third} ${first}`)).json.id}`)
  await run(`issue start ${first} --lease 30m`)
  await bo.run(`issue claim ${first}`, 1)
  await run(`issue move ${first} in_review`)
  await run(`issue close ${first}`)
  await run(`issue duplicate ${third} ${first}`)
  await run(`issue wontfix ${third}`)
  await run("activity --limit 2")
  await run(`issue delete ${third}`)
}

const documents = async ({ key, ada: { run } }: Stage) => {
  await run("doc create Login design --content One --icon x --sprint current")
  await run("doc create --title Handbook --global")
  await run('doc update "login design" --title Design --content Two')
  await run("doc update Design")
  await run("doc update Design --no-sprint")
  await run(`doc link Design ${key}-2`)
  const { id: comment } = (await run("doc comment Design First")).json
  await run(`doc comment-edit Design ${comment} Second`)
  for (const line of ["list", "list --all --search hand", "list --sprint current", "show Design", "open Design"]) {
    await run(`doc ${line}`)
  }
  for (const line of ["show Design --no-comments", "history Design", "history Design -v 1"]) await run(`doc ${line}`)
  await run(`doc comment-delete Design ${comment}`)
  await run(`doc unlink Design ${key}-2`)
  await run("doc delete Handbook")
  await run("doc show Handbook", 1)
}

const gates = async ({ key, ada: { run } }: Stage) => {
  const issue = (await run("issue create Gated --estimate 2 --sprint current")).json.identifier
  for (const verb of ["current", "status", "create", "list"]) await run(`sprint ${verb}`)
  await run("sprint update current --description Busy")
  await run("sprint budget 12")
  await run("budget")
  await run("sprint budget next 20")
  await run(`sprint add ${key}-3 ${key}-99`, 1)
  await run(`sprint add ${key}-3`)
  await run(`sprint remove ${key}-3`)
  for (const verb of ["show", "issues"]) await run(`sprint ${verb}`)

  await run("ritual group create spot --mode round_robin")
  await run("ritual group update spot --new-name checks")
  await run("ritual group list")
  await run("ritual create spare Unused --group checks")
  await run("ritual delete spare")
  await run("ritual list --deleted")
  await run("ritual restore spare")
  await run("ritual show spare")
  await run("ritual delete spare")
  await run("ritual group delete checks")
  await run("ritual create plan Plan --trigger ticket_claim")
  await run("ritual create tests Test --trigger ticket_close")
  await run("ritual create ship Ship --trigger ticket_close --mode gate")
  await run("ritual create retro Reflect --mode review")
  await run(`ritual update tests --prompt Tested --conditions '{"estimate__gte":1}'`)

  await run(`issue start ${issue}`, 1)
  await run(`ritual pending ${issue}`, 1)
  await run(`ritual attest plan --ticket ${issue} --note Planned`)
  await run(`issue close ${issue}`, 1)
  await run(`ritual complete ship --ticket ${issue} --note Shipped`)
  await run(`issue rituals ${issue}`)
  await run(`ritual list --ticket ${issue}`)
  await run(`ritual status ${issue}`)
  await run(`issue close ${issue} --attest tests:Passed`)
  await run("sprint transactions")

  await run("sprint close")
  await run("ritual pending", 1)
  await run("ritual attest retro --note Learned")
  await run("ritual list --pending")
  await run("ritual approve retro")
  await run("ritual pending")
  await run("sprint close")
  await run("ritual force-clear")
  await run("ritual history")
  await run("sprint list")
}

const templates = async ({ key, ada: { run, cwd } }: Stage) => {
  const ritual = "{name: plan, prompt: Think, trigger: TICKET_CLAIM}"
  writeFileSync(
    join(cwd, "in.yaml"),
    `name: mine\nsections: {rituals: [${ritual}], settings: {default_sprint_budget: 9}}`
  )
  await run("template import in.yaml")
  await run("template import missing.yaml", 2)
  await run("template apply mine")
  await run("template export mine -o out.yaml")
  await run("template import out.yaml --name copy")
  await run(`template create taken --from-project ${key} --description Snapshot`)
  await run("template show taken")
  await run("template delete copy")
  await run("template list")
  await run("template install")
  await run("template install solo-agent --name solo")
  await run(`project create Other ${key}X --template rigor`)
  await run(`project use ${key}`)
}

const waits = async ({ key, ada, bo }: Stage) => {
  const issue = `${key}-3`
  const { id } = (await ada.run("doc create Watched")).json
  await ada.run(`sprint add ${issue}`)
  for (const target of [`issue ${issue}`, "issues", "project", "team", "sprint"]) {
    await ada.awaits(`await ${target} --type commented`, () => bo.run(`issue comment ${issue} Ping`))
  }
  for (const target of [`doc ${id}`, "docs"])
    await ada.awaits(`await ${target}`, () => bo.run(`doc update ${id} --icon x`))
  for (const target of ["ritual plan", "rituals"]) {
    await ada.awaits(`await ${target}`, async () => {
      await bo.run(`ritual attest plan --ticket ${(await bo.run("issue create Next")).json.identifier} --note Done`)
    })
  }
}

const leaving = async ({ ada, bo, url }: Stage) => {
  await ada.run("team remove-member Bo")
  await bo.run("team list")
  await bo.run(`profile create bot --api-url ${url}/api`)
  for (const line of ["list", "current", "show bot", "delete bot"]) await bo.run(`profile ${line}`)
}

/** Takes two new accounts through every command of the original that talks to a server, in its own spelling. */
export const tour = async (stage: Stage) => {
  for (const leg of [accounts, issues, documents, gates, templates, waits, leaving]) await leg(stage)
}
