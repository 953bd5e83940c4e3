import { Flag } from "../kernel/Param.js"
import { type ChaoticGroup, commands } from "./tree.js"

const status = async () => (await import("./status.js")).status

export const globals = { fields: Flag.text("--fields", "Print JSON with only these keys").list() }

export const root: ChaoticGroup = commands({
  summary: "An issue tracker for coding agents and the people who supervise them",
  children: {
    init: async () => (await import("./init.js")).init,
    quickstart: async () => (await import("./quickstart.js")).quickstart,
    status,
    issue: async () => (await import("./issue/index.js")).issue,
    epic: async () => (await import("./epic.js")).epic,
    doc: async () => (await import("./doc/index.js")).doc,
    sprint: async () => (await import("./sprint/index.js")).sprint,
    budget: async () => (await import("./sprint/budget.js")).budget,
    ritual: async () => (await import("./ritual/index.js")).ritual,
    await: async () => (await import("./await/index.js")).awaitGroup,
    activity: async () => (await import("./activity.js")).activity,
    comments: async () => (await import("./comments.js")).comments,
    inbox: async () => (await import("./inbox.js")).inbox,
    label: async () => (await import("./label.js")).label,
    project: async () => (await import("./project.js")).project,
    template: async () => (await import("./template/index.js")).template,
    team: async () => (await import("./team.js")).team,
    agent: async () => (await import("./agent.js")).agent,
    auth: async () => (await import("./auth/index.js")).auth,
    me: async () => (await import("./auth/whoami.js")).me,
    whoami: async () => (await import("./auth/whoami.js")).whoami,
    import: async () => (await import("./transfer/import.js")).importCommand,
    export: async () => (await import("./transfer/export.js")).exportCommand,
    backup: async () => (await import("./backup.js")).backup,
    restore: async () => (await import("./backup.js")).restore,
    config: async () => (await import("./config.js")).config,
    profile: async () => (await import("./profile.js")).profile,
    ui: async () => (await import("./ui.js")).ui,
    serve: async () => (await import("./serve.js")).serve,
    prime: async () => (await import("./prime.js")).prime,
    work: async () => (await import("./work/index.js")).work,
    setup: async () => (await import("./setup/index.js")).setup,
    doctor: async () => (await import("./doctor/index.js")).doctor,
    mcp: async () => (await import("./mcp.js")).mcp,
    system: async () => (await import("./system/index.js")).system,
    upgrade: async () => (await import("./upgrade.js")).upgrade,
    completions: async () => (await import("../kernel/completions.js")).completions({ name: "chaotic", root, globals })
  },
  aliases: { ticket: "issue" },
  fallback: status
})
