import { commands } from "../tree.js"
import { logs, start, status, stop } from "./control.js"
import { install, reconfigure, uninstall } from "./install.js"

export const system = commands({
  summary: "Run the server in the background, as a systemd user unit or a launchd agent",
  children: {
    install,
    start,
    stop,
    status,
    logs,
    reconfigure,
    backup: async () => (await import("./maintain.js")).backup,
    upgrade: async () => (await import("./maintain.js")).upgrade,
    uninstall
  }
})
